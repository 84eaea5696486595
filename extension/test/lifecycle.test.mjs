import assert from "node:assert/strict";
import { eventually, suite } from "./rig/editor.mjs";

suite("lifecycle", { files: { "README.md": "# No notes here\n" }, open: "README.md" }, (editor, test) => {
  test("a server that cannot start gives one message, which says why and what to do", async () => {
    await editor.configure("stilltrue.server.path", editor.path("missing"));
    await editor.notifications(/could not start: .*missing was not found\. Correct or clear/).waitFor();
    await editor.screenshot("cannot start");
    assert.equal(await editor.notifications().count(), 1);
  });

  test("Show Log shows it", async () => {
    await editor.palette("Stilltrue: Show Log");
    await eventually(async () => assert.match(await editor.page.locator(".part.panel").innerText(), /was.not.found/));
  });
});
