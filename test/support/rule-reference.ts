import { textOf } from "../../shared/messages/catalog.ts";
import { CATALOG } from "../../workers/rules/catalog.ts";

export function ruleReference() {
  const sections = CATALOG.map(
    ({ code, severity, criterion, basis = "proof", why, fix }) =>
      `## \`${code}\`\n\nUsually a ${basis} of ${severity} severity, counted under ${criterion}.\n\n${why}\n\nFix: ${textOf(fix)}\n`,
  );
  return `# Rules

<!-- Written by \`npm run docs\` from workers/rules/catalog. -->

Rules need no model, and read Russian and English. Leaks are sought in everything that will be sent. Tone and promises
are judged only in the writer's own words. [Configuration](configuration.md) shows how to change a severity, and
[a model may clear a suspicion](findings.md).

\`unsupported_claim\`, \`contradicted_claim\` and \`deprecated_source\` come from the grounding stage.
\`policy_violation\` and \`missing_information\` come from [the model](models.md).

${sections.join("\n")}`;
}
