/** A series of the fleet that the dashboard's variable picks. */
export const ofFleet = (name: string, labels = ""): string =>
  `${name}{namespace="$namespace"${labels && `, ${labels}`}}`;

const by = (labels: string): string => labels && ` by (${labels}) `;

/** A gauge of the whole fleet. Replicas report the same value, so a sum would multiply it. */
export const gauge = (name: string, groups = "", labels = ""): string =>
  `max${by(groups)}(${ofFleet(`draftgate_${name}`, labels)})`;

const rate = (name: string, groups: string): string =>
  `sum${by(groups)}(rate(${ofFleet(`draftgate_${name}`)}[$__rate_interval]))`;

export const perMinute = (counter: string, groups = ""): string => `60 * ${rate(`${counter}_total`, groups)}`;

/** How much a counter grew in the time that the dashboard shows. */
export const inRange = (counter: string, groups = ""): string =>
  `sum${by(groups)}(increase(${ofFleet(`draftgate_${counter}_total`)}[$__range]))`;

export const quantile = (share: number, histogram: string, groups = ""): string =>
  `histogram_quantile(${share}, ${rate(`${histogram}_bucket`, groups ? `le, ${groups}` : "le")})`;
