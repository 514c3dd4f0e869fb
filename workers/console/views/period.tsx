import type { VNode } from "preact";
import { Select } from "./fields.tsx";
import { useVisit } from "./visit.ts";

interface PeriodProps {
  profiles: string[];
  profile: string | undefined;
  weeks: number;
  choices: number[];
}

/** The fields that choose whose figures a page shows, and for how many weeks. */
export function PeriodFields({ profiles, profile, weeks, choices }: PeriodProps): VNode {
  const { say } = useVisit();
  return (
    <>
      <Select
        name="profile"
        label={say("quality.profile")}
        value={profile}
        options={[["", say("quality.all_profiles")], ...profiles.map((name) => [name, name] as const)]}
      />
      <Select
        name="weeks"
        label={say("quality.weeks")}
        value={String(weeks)}
        options={choices.map((count) => [String(count), say("quality.weeks_count", { count })])}
      />
      <button type="submit">{say("quality.show")}</button>
    </>
  );
}
