const STEPS = 400;
const RIDGE = 0.002;

/** Weighted ridge logistic regression, by gradient descent with momentum on standardised inputs. An example's `offset` is added to its sum. */
export function fitLogistic(examples) {
  const names = [...new Set(examples.flatMap(({ inputs }) => Object.keys(inputs)))];
  const total = examples.reduce((sum, { weight }) => sum + weight, 0);
  const average = (of) => examples.reduce((sum, example) => sum + of(example) * example.weight, 0) / total;
  const means = names.map((name) => average(({ inputs }) => inputs[name] ?? 0));
  const spreads = names.map(
    (name, j) => Math.sqrt(average(({ inputs }) => ((inputs[name] ?? 0) - means[j]) ** 2)) || 1,
  );
  const rows = examples.map(({ inputs }) =>
    Float64Array.of(...names.map((name, j) => ((inputs[name] ?? 0) - means[j]) / spreads[j]), 1),
  );
  const [weights, speed] = [new Float64Array(names.length + 1), new Float64Array(names.length + 1)];
  for (let step = 0; step < STEPS; step++) {
    const gradient = weights.map((weight, j) => (j < names.length ? RIDGE * weight : 0));
    rows.forEach((row, i) => {
      let sum = examples[i].offset ?? 0;
      for (let j = 0; j < row.length; j++) sum += row[j] * weights[j];
      const error = ((1 / (1 + Math.exp(-sum)) - Number(examples[i].label)) * examples[i].weight) / total;
      for (let j = 0; j < row.length; j++) gradient[j] += error * row[j];
    });
    for (let j = 0; j < weights.length; j++) {
      speed[j] = 0.9 * speed[j] - 0.8 * gradient[j];
      weights[j] += speed[j];
    }
  }
  const bias = names.reduce((sum, _, j) => sum - (weights[j] * means[j]) / spreads[j], weights[names.length]);
  return Object.fromEntries(
    [["bias", bias], ...names.map((name, j) => [name, weights[j] / spreads[j]])].map(([name, weight]) => [
      name,
      Number(weight.toFixed(3)),
    ]),
  );
}

/** The chance that a bad example scores over a good one. */
export function auroc(bad, good) {
  let wins = 0;
  for (const b of bad) for (const g of good) wins += b > g ? 1 : b === g ? 0.5 : 0;
  return wins / bad.length / good.length;
}
