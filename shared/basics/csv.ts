import type { Options } from "csv-stringify";

/** The BOM tells Excel that it is UTF-8, and a cell that would start a formula gets an apostrophe before it. */
export const FOR_EXCEL: Options = {
  header: true,
  bom: true,
  escape_formulas: true,
  quoted_match: /[;\t\r\n]/,
  record_delimiter: "windows",
  cast: { boolean: String, object: (list: object) => Object.values(list).join(" ") },
};

/** A tag may hold a space, so tags are set apart by commas, as a request takes them. */
export const withTagsInOneCell = <Row extends { tags?: unknown }>(row: Row): Row => ({
  ...row,
  tags: [row.tags].flat().join(", "),
});
