import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { z } from "zod";
import { isObject } from "../../shared/basics/json.ts";
import { InputError } from "../../shared/domain/input-error.ts";
import { readYaml, SHIPPED_CONFIG } from "../../shared/policy/files.ts";
import type { ContractFile } from "./contract.ts";
import { type Contract, type ContractDefinition, compileContract } from "./contract.ts";

export interface Contracts {
  files: ContractFile[];
  /** The versions that a request's `contract` allows, the newest first. */
  find(name: string): Contract[];
  /** The same, and throws an InputError when there is none. */
  require(name: string): [Contract, ...Contract[]];
}

function readFolder(folder: string): Contract[] {
  const files = existsSync(folder) ? readdirSync(folder).filter((file) => /^[^.].*\.(?:ya?ml|json)$/i.test(file)) : [];
  const seen = new Map<string, string>();
  return files.sort().map((file) => {
    const path = join(folder, file);
    const definition = readYaml(path);
    // YAML reads 1.0 and 1.10 as the numbers 1 and 1.1.
    if (isObject(definition) && typeof definition.version === "number")
      throw new InputError("invalid_config", `${path}: version must be in quotes, such as "1.0".`);
    const contract = compileContract(definition, `${path}: `);
    const id = `${contract.name}@${contract.version}`;
    if (seen.has(id))
      throw new InputError(
        "invalid_config",
        `${path}: ${id} is also defined in ${seen.get(id)}. Give it another version.`,
      );
    seen.set(id, file);
    return contract;
  });
}

/** The shipped contracts, the operator's and a library user's. A later one replaces an earlier of the same name and version. */
export function loadContracts(configFolder: string, own: readonly ContractDefinition[] = []): Contracts {
  const given = own.map((definition) => {
    const zodSchema = "_zod" in definition.schema ? (definition.schema as z.ZodType) : undefined;
    return compileContract(
      zodSchema ? { ...definition, schema: {} } : definition,
      `Contract ${definition.name}: `,
      zodSchema,
    );
  });
  const read = [...new Set([SHIPPED_CONFIG, configFolder])].flatMap((folder) => readFolder(join(folder, "contracts")));
  return contractsOf([...read, ...given]);
}

export function contractsOf(contracts: Contract[]): Contracts {
  const byId = new Map(contracts.map((contract) => [`${contract.name}@${contract.version}`, contract]));
  const all = [...byId.values()].sort((a, b) => b.version.localeCompare(a.version, "en", { numeric: true }));
  const find = (wanted: string): Contract[] =>
    all.filter(({ name, version }) => wanted === name || wanted === `${name}@${version}`);
  return {
    files: all.map(({ file }) => file),
    find,
    require(wanted) {
      const [newest, ...older] = find(wanted);
      if (!newest)
        throw new InputError(
          "invalid_request",
          `contract must be one of: ${[...new Set(all.map(({ name }) => name)), ...byId.keys()].sort().join(", ")}.`,
        );
      return [newest, ...older];
    },
  };
}
