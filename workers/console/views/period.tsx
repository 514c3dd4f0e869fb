import type { VNode } from "preact";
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
      <select name="profile" aria-label={say("quality.profile")}>
        <option value="">{say("quality.all_profiles")}</option>
        {profiles.map((name) => (
          <option key={name} selected={name === profile}>
            {name}
          </option>
        ))}
      </select>
      <select name="weeks" aria-label={say("quality.weeks")}>
        {choices.map((count) => (
          <option key={count} value={count} selected={count === weeks}>
            {say("quality.weeks_count", { count })}
          </option>
        ))}
      </select>
      <button type="submit">{say("quality.show")}</button>
    </>
  );
}
