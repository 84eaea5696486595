import assert from "node:assert/strict";
import { appendFileSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { after, before, describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { BUILD, run } from "../../../scripts/lib/shell.mjs";
import { rig } from "./rig.mjs";

const WAIT_MS = 1000 * (process.env.STILLTRUE_TEST_WAIT ?? 45);

/**
 * Tests that share one window, on a new folder with these `files`.
 * Options: `git` commits them, `open` is a file to show, `settings` are user settings, `prepare(editor)` runs before
 * the window opens, and `target(editor)` may give `{workspace}` or `{ew: true}` in place of `{folder}`.
 */
export function suite(name, options, define) {
  describe(name, () => {
    const editor = new Editor();
    before(() => editor.start(name, options));
    after(() => editor.close());
    define(editor, (title, work) =>
      test(title, { timeout: 180_000 }, async () => {
        try {
          await work();
        } catch (error) {
          await editor.screenshot(`failed ${name} ${title}`);
          await editor.page.keyboard.press("Escape");
          throw new Error(`${error.message}\n\nThe extension's log:\n${rig.log().slice(-3000)}`, { cause: error });
        }
      }),
    );
  });
}

/** Tries until `check` stops throwing, and returns its result. */
export async function eventually(check) {
  const deadline = Date.now() + WAIT_MS;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) {
        throw error;
      }
      await sleep(100);
    }
  }
}

class Editor {
  #host;

  async start(name, { files = {}, git = false, open, settings = {}, prepare, target }) {
    this.home = rig.home;
    this.folder = join(mkdtempSync(join(rig.folder, "work-")), name.replaceAll(" ", "-"));
    mkdirSync(this.folder);
    for (const [path, text] of Object.entries(files)) {
      this.write(path, text);
    }
    await prepare?.(this);
    if (git) {
      this.git("init", "-b", "main");
      this.commit("Start");
    }
    rig.writeSettings(settings);
    const query = new URLSearchParams(target?.(this) ?? { folder: this.folder });
    if (open) {
      query.set("payload", JSON.stringify([["openFile", `vscode-remote://${rig.host}${this.path(open)}`]]));
    }
    this.page = await rig.newPage();
    this.page.setDefaultTimeout(WAIT_MS);
    await this.#load(() => this.page.goto(`http://${rig.host}/?${query}`, { timeout: 0 }));
    if (query.has("workspace")) {
      await this.#untilFoldersShow();
    }
  }

  /** Now and then the editor opens a workspace file with none of its folders, and stays so until it is reloaded. */
  async #untilFoldersShow() {
    for (let reloads = 0; !(await this.api((vscode) => vscode.workspace.workspaceFolders?.length)); reloads++) {
      assert.ok(reloads < 3, "the editor did not read the workspace file");
      await this.reload();
    }
  }

  async close() {
    // An extension host would wait hours for its page to come back, and keep its server running.
    if (this.#host) {
      process.kill(this.#host);
    }
    await this.page?.close();
  }

  reload() {
    return this.#load(() => this.page.reload({ timeout: 0 }));
  }

  async #load(navigate) {
    await Promise.all([rig.probe.nextWindow(), navigate()]);
    this.#host = await this.api(() => process.pid);
    await this.api((vscode) => vscode.extensions.getExtension("stilltrue.stilltrue").activate());
  }

  /** Runs `work(vscode, ...args)` in the extension host. It sees none of the test's variables. */
  api(work, ...args) {
    return rig.probe.call(work, args);
  }

  path(path) {
    return resolve(this.folder, path);
  }

  read(path) {
    return readFileSync(this.path(path), "utf8");
  }

  write(path, text) {
    mkdirSync(dirname(this.path(path)), { recursive: true });
    writeFileSync(this.path(path), text);
  }

  append(path, text) {
    appendFileSync(this.path(path), text);
  }

  git(...args) {
    const identity = ["-c", "user.name=dev", "-c", "user.email=dev@example.invalid"];
    return run("git", [...identity, ...args], { cwd: this.folder, env: rig.env, stdio: "pipe" });
  }

  commit(subject) {
    this.git("add", "-A");
    this.git("commit", "--allow-empty", "-m", subject);
  }

  /** Shows a file, with the cursor at the start of `text`, or else at the end. */
  async open(path, text) {
    await this.api(
      async (vscode, file, needle) => {
        const document = await vscode.workspace.openTextDocument(file);
        const at = document.positionAt(needle ? document.getText().indexOf(needle) : document.getText().length);
        await vscode.window.showTextDocument(document, { selection: new vscode.Range(at, at), preview: false });
      },
      this.path(path),
      text,
    );
  }

  /** The text in the editor, saved or not. */
  text(path) {
    return this.api(async (vscode, file) => (await vscode.workspace.openTextDocument(file)).getText(), this.path(path));
  }

  /** Types without triggering completion or closing brackets. */
  type(text) {
    return this.page.keyboard.insertText(text);
  }

  /** Stilltrue's diagnostics in a file, as `{rule, severity, line, message}`. */
  findings(path) {
    return this.api(
      (vscode, file) =>
        vscode.languages
          .getDiagnostics(vscode.Uri.file(file))
          .filter(({ source }) => source === "stilltrue")
          .map(({ code, severity, range, message }) => ({
            rule: code.value ?? code,
            severity: vscode.DiagnosticSeverity[severity].toLowerCase(),
            line: range.start.line + 1,
            message,
          })),
      this.path(path),
    );
  }

  /** Waits until the file's warnings and errors are of exactly these rules. */
  warned(path, ...rules) {
    return eventually(async () => {
      const found = (await this.findings(path)).filter(({ severity }) => ["warning", "error"].includes(severity));
      assert.deepEqual(found.map(({ rule }) => rule).sort(), rules.toSorted());
    });
  }

  /** Runs a command by its id, and waits for it to end. */
  run(...command) {
    return this.api(async (vscode, ...args) => void (await vscode.commands.executeCommand(...args)), ...command);
  }

  /** Runs a command from the palette, such as "Stilltrue: Copy Brief". */
  async palette(title) {
    await this.run("notifications.hideList");
    // An editor that is still opening takes the focus, which closes the palette.
    await eventually(async () => {
      await this.page.keyboard.press("F1");
      await this.page.locator(".quick-input-box input").fill(`>${title}`, { timeout: 3000 });
      const row = this.page.locator(".quick-input-list .monaco-list-row.focused", { hasText: title });
      await row.waitFor({ timeout: 3000 });
    });
    await this.page.keyboard.press("Enter");
  }

  /** Clicks the row of the open quick pick that holds this text. */
  pick(text) {
    return this.page.locator(".quick-input-list .monaco-list-row:visible", { hasText: text }).first().click();
  }

  /** Fills in the input box whose title or prompt holds `prompt`, and presses Enter. */
  async answer(prompt, text) {
    const input = this.page
      .locator(".quick-input-widget:visible", { hasText: prompt })
      .locator(".quick-input-box input");
    await input.fill(text);
    await input.press("Enter");
  }

  /** Opens the light bulb's menu at the cursor, and takes the action that holds this text. */
  async quickFix(text, { toEndOfLine = false } = {}) {
    const row = this.page.locator(".action-widget .monaco-list-row", { hasText: text }).first();
    await eventually(async () => {
      await this.page.keyboard.press("Escape");
      // Escape ends a selection unless a pop-up takes it, so each try selects anew.
      if (toEndOfLine) await this.page.keyboard.press("Home").then(() => this.page.keyboard.press("Shift+End"));
      await this.page.keyboard.press("Control+.");
      await row.waitFor({ timeout: 5000 });
    });
    // The menu ignores clicks until the mouse has moved.
    const box = await row.boundingBox();
    await this.page.mouse.move(box.x + 30, box.y + box.height / 2, { steps: 3 });
    await row.click();
  }

  /** Shows the hover for `text` in a file, and returns its locator. */
  async hover(path, text) {
    await this.open(path, text);
    await this.run("editor.action.showHover", { focus: "noAutoFocus" });
    return this.page.locator(".monaco-editor .monaco-hover:visible");
  }

  statusItem(id) {
    return this.page.locator(`[id="stilltrue.stilltrue.${id}"]`);
  }

  /**
   * Waits for a notification that holds this text, and presses one of its buttons if that is named.
   * It looks in the list of notifications: a toast goes away by itself, perhaps before a busy machine has looked.
   */
  async notified(text, button) {
    const item = this.page.locator(".notifications-center .notification-list-item", { hasText: text }).first();
    await eventually(async () => {
      await this.run("notifications.showList");
      await item.waitFor({ timeout: 1000 });
      await (button && item.getByRole("button", { name: button, exact: true }).waitFor({ timeout: 1000 }));
    });
    // Pressing is not tried again, since a slow press may have counted.
    await (button
      ? item.getByRole("button", { name: button, exact: true }).dispatchEvent("click")
      : this.run("notifications.hideList"));
  }

  /** The text of every notification that has not been cleared. */
  async notifications() {
    await this.run("notifications.showList");
    await this.page.locator(".notifications-center.visible").waitFor();
    const texts = await this.page.locator(".notifications-center .notification-list-item-message").allInnerTexts();
    await this.run("notifications.hideList");
    // The editor keeps one of two equal notifications, but its list may draw a row twice when it is opened again.
    return [...new Set(texts)];
  }

  /** The page in an editor tab. */
  webview() {
    return this.page.frameLocator('iframe.webview:not([src*="purpose=webviewView"])').frameLocator("#active-frame");
  }

  /** The page in the side bar. */
  view() {
    return this.page.frameLocator('iframe.webview[src*="purpose=webviewView"]:visible').frameLocator("#active-frame");
  }

  /** The row of the Decisions view that holds this text, once it is in this state. */
  decision(state, text) {
    return this.view()
      .locator(`.row.${state.replaceAll(" ", "-")}`, { hasText: text })
      .first();
  }

  /** Waits until the gutter of the active editor has so many marks for a state. */
  marked(state, count) {
    const icons = () =>
      this.page
        .locator(".glyph-margin-widgets > *")
        .evaluateAll((marks) => marks.map((mark) => getComputedStyle(mark).backgroundImage));
    const name = `${state.replaceAll(" ", "-")}.svg`;
    return eventually(async () => assert.equal((await icons()).filter((icon) => icon.includes(name)).length, count));
  }

  /** Waits until the summary in the status bar reads so. */
  summarised(text) {
    return this.statusItem("summary").filter({ hasText: text }).waitFor();
  }

  clipboard() {
    return this.api((vscode) => vscode.env.clipboard.readText());
  }

  /** Changes a user setting. */
  configure(key, value) {
    return this.api((vscode, ...pair) => vscode.workspace.getConfiguration().update(...pair, true), key, value);
  }

  screenshot(name) {
    return this.page.screenshot({ path: join(BUILD, "screenshots", `${name.replace(/\W+/g, "-")}.png`) });
  }
}
