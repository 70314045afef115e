import assert from "node:assert/strict";
import { test } from "node:test";
import { parseClipboard, pasted, range } from "./cells.ts";

test("the clipboard is read as spreadsheets write it", () => {
  assert.deepEqual(parseClipboard('1\t"a ""b"""\r\n\t1,5\r\n2" pipe\t\r\n'), [
    ["1", 'a "b"'],
    ["", "1,5"],
    ['2" pipe', ""],
  ]);
});

test("a paste lands whole or not at all", () => {
  const paste = (text: string, to = { row: 1, column: 1 }) => {
    const cells = pasted(text, range({ row: 1, column: 1 }, to), ["level", "hit_points"], 3);
    return typeof cells === "string" ? cells : cells.map(({ row, text }) => `${row}=${text}`).join(" ");
  };
  assert.equal(paste("Hit Points\n5\n6\n"), "1=5 2=6");
  assert.equal(paste("5\n", { row: 0, column: 1 }), "0=5 1=5");
  assert.match(paste("5\n6\n7"), /3 rows, and there are only 2/);
  assert.match(paste("5\t6"), /2 columns, and there are only 1/);
});
