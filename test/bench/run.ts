// npm run bench [-- NAME...]
const ALL = ["stages", "fleet", "previews", "awkward", "replicas", "eval", "soak", "review", "knowledge", "history"];

for (const name of process.argv.length > 2 ? process.argv.slice(2) : ALL) {
  if (!ALL.includes(name)) throw new Error(`Name some of: ${ALL.join(", ")}.`);
  console.log(`\n${name}`);
  await import(`./${name}.ts`);
}
process.exit();
