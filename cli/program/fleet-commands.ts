import { Argument, type Command } from "commander";
import { ROLES } from "../../shared/domain/topology.ts";
import { example } from "./options.ts";

/** After a stop while Redis was down, a connection still retries, and would keep the process alive. */
const leave = (): never => process.exit();

/** init, up and worker. */
export function addFleetCommands(program: Command): void {
  program
    .command("init")
    .description("write a config folder to edit; it never overwrites a file")
    .argument("[folder]", "where to write it", "draftgate-config")
    .addHelpText("after", example("draftgate init ./my-config"))
    .action(async (folder) => (await import("../commands/init.ts")).init(folder));

  program
    .command("up")
    .description("run the gateway and every worker in one process; starts redis-server when REDIS_URL is unset")
    .addHelpText("after", example("PORT=8080 draftgate up"))
    .action(async () => {
      await (await import("../commands/up.ts")).up();
      leave();
    });

  program
    .command("worker")
    .description("run some roles against REDIS_URL; PORT serves health and metrics")
    .addArgument(new Argument("<role...>").choices(ROLES))
    .addHelpText("after", example("REDIS_URL=redis://127.0.0.1:6379 PORT=9101 draftgate worker scorer grounding"))
    .action(async (roles) => {
      await (await import("../commands/worker.ts")).worker(roles);
      leave();
    });
}
