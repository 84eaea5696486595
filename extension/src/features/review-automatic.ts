import { basename } from "node:path";
import * as vscode from "vscode";
import { asText, type Client, CurableError } from "../client";
import type { AutomaticStatus, ModelName, Offer } from "../generated/messages";
import { Latest } from "../latest";
import { answered, counted, literal } from "../prompts";
import { accessTo, CURES, cured, nameOf, requireAccess, settings, showTrouble, waysAtHand } from "./review-models";

interface Action extends vscode.QuickPickItem {
  run: () => unknown;
}

const TITLE = "Automatic Review";
const COMMAND = "stilltrue.automaticReview";
const QUIET_SECONDS = 0.5;
const QUIET_SECONDS_WITH_AUTO_SAVE = 10; // or half a sentence would be reviewed
const NOTES_NAMED = 3;
const LOOKS = {
  on: ["sparkle", "Review"],
  running: ["sync~spin", "Reviewing"],
  paused: ["debug-pause", "Review paused"],
  capped: ["circle-slash", "Review capped"],
  failed: ["warning", "Review failed"],
};

export function registerAutomatic(client: Client): void {
  const review = new AutomaticReview(client);
  client.command("automaticReview", async (root?: vscode.Uri) => review.menu(root ?? (await client.choose())));
  client.onRequest("stilltrue/reachModel", async (model) => {
    const access = await accessTo(client, model);
    const savesAsTyped = vscode.workspace.getConfiguration("files").get("autoSave") === "afterDelay";
    return access ? { access, quiet_seconds: savesAsTyped ? QUIET_SECONDS_WITH_AUTO_SAVE : QUIET_SECONDS } : null;
  });
}

class AutomaticReview {
  private readonly item: vscode.StatusBarItem;
  private readonly statuses: Latest<"stilltrue/automaticReview">;
  private readonly withNotes = new Set<string>();
  private readonly told = new Set<string>();
  private hasOffered = false; // once for a window, however many folders it has

  constructor(private readonly client: Client) {
    this.item = client.keep(vscode.window.createStatusBarItem("review", vscode.StatusBarAlignment.Right, 103));
    this.item.name = `Stilltrue: ${TITLE}`;
    this.statuses = new Latest(client, "stilltrue/automaticReview");
    client.keep(this.statuses.onChange(() => this.show()));
    client.onNotification("stilltrue/automaticReview", (status, root) => {
      this.quietly(this.tellTrouble(root, status));
      this.quietly(this.offerOnce(root));
    });
    client.onNotification("stilltrue/checked", ({ notes }, root) => {
      if (notes && !this.withNotes.has(root.toString())) {
        this.withNotes.add(root.toString());
        this.quietly(this.offerOnce(root));
      }
    });
    // The editor's models come some time after a window opens.
    client.keep(vscode.lm?.onDidChangeChatModels(() => this.modelsChanged()) ?? { dispose() {} });
  }

  async menu(uri: vscode.Uri): Promise<void> {
    if (!vscode.workspace.isTrusted) {
      const message = "Review runs by itself only in a workspace that you trust.";
      throw new CurableError(message, "Manage Trust", "workbench.trust.manage");
    }
    const [root, status] = this.holding(uri) ?? [uri];
    if (!status?.model) {
      return this.chooseModel(root);
    }
    const options = { title: `${TITLE}: ${nameOf(status.model)}`, placeHolder: spending(status) };
    await answered(await vscode.window.showQuickPick(this.actions(root, status, status.model), options)).run();
  }

  private actions(root: vscode.Uri, status: AutomaticStatus, model: ModelName): Action[] {
    const { state, code, trouble } = status;
    const pause = (paused: boolean) => () => this.client.request("stilltrue/pauseReview", root, { paused });
    const mending: Action[] = trouble
      ? [
          { label: CURES[trouble.cure], detail: literal(trouble.message), run: () => this.cure(root, status) },
          { label: "Try Again", run: () => this.client.request("stilltrue/retryReview", root) },
        ]
      : [];
    return [
      ...mending,
      state === "paused" ? { label: "Resume", run: pause(false) } : { label: "Pause", run: pause(true) },
      code
        ? { label: "Stop Sending Code", description: "review the notes only", run: () => this.allow(root, model) }
        : { label: "Verify Against the Code Too…", run: () => this.offer(root, model) },
      { label: "Change the Model…", run: () => this.chooseModel(root) },
      {
        label: "Change the Daily Cap…",
        run: () => vscode.commands.executeCommand("workbench.action.openSettings", "stilltrue.review.dailyTokens"),
      },
      { label: "Turn Off", description: "withdraw your consent for this project", run: () => this.allow(root, null) },
    ];
  }

  private async offerOnce(root: vscode.Uri): Promise<void> {
    const isDue = () =>
      !this.hasOffered && this.withNotes.has(`${root}`) && this.statuses.byRoot.get(`${root}`)?.state === "unasked";
    const [way] = isDue() && settings().get("offer") ? await waysAtHand(this.client, root) : [];
    if (way && isDue()) {
      this.hasOffered = true;
      await this.offer(root, way.model, false);
    }
  }

  private async chooseModel(root: vscode.Uri): Promise<void> {
    await this.offer(root, await cured(this.client, root, TITLE, "model"));
  }

  /** Unasked for, it is a notification, which takes no focus. */
  private async offer(root: vscode.Uri, model: ModelName, modal = true): Promise<void> {
    const offer = await this.client.request("stilltrue/offerReview", root, await requireAccess(this.client, model));
    if (!modal && !offer.entries) {
      return;
    }
    const question = asText(`Let ${nameOf(model)} review the notes of ${basename(root.fsPath)} automatically?`);
    const buttons = ["Notes and Code", "Notes Only", "Other Model", ...(modal ? [] : ["No"])];
    const answer = await (modal
      ? vscode.window.showInformationMessage(question, { modal, detail: terms(offer).join("\n\n") }, ...buttons)
      : vscode.window.showInformationMessage(`${question} ${asText(terms(offer).join(" "))}`, ...buttons));
    if (answer === "Other Model") {
      await this.chooseModel(root);
    } else if (answer?.startsWith("Notes")) {
      await this.allow(root, model, answer === "Notes and Code");
    }
  }

  private allow(root: vscode.Uri, model: ModelName | null, code = false): Promise<unknown> {
    return this.client.request("stilltrue/allowReview", root, { model, code });
  }

  /** Once for each kind in a window. From then on only the status bar says it. */
  private async tellTrouble(root: vscode.Uri, status: AutomaticStatus): Promise<void> {
    const { trouble, model } = status;
    const kind = `${root} ${trouble?.cure}`;
    // A model that is not there yet is no news.
    if (trouble && model && (await accessTo(this.client, model)) && !this.told.has(kind)) {
      this.told.add(kind);
      if (await showTrouble({ ...trouble, message: `Automatic review failed. ${trouble.message}` })) {
        await this.cure(root, status);
      }
    }
  }

  /** Another model or address needs a consent of its own. */
  private async cure(root: vscode.Uri, { trouble, model }: AutomaticStatus): Promise<void> {
    const next = await cured(this.client, root, TITLE, trouble?.cure ?? "model");
    const isSame = next.name === model?.name && (next.address ?? "") === model?.address;
    await (isSame ? this.client.request("stilltrue/retryReview", root) : this.offer(root, next));
  }

  private modelsChanged(): void {
    for (const [key, { state, model }] of this.statuses.byRoot) {
      const root = vscode.Uri.parse(key);
      const isWaiting = state === "failed" && model?.through === "editor" && !this.told.has(`${root} model`);
      this.quietly(isWaiting ? this.client.request("stilltrue/retryReview", root) : this.offerOnce(root));
    }
  }

  private show(): void {
    const [root, status] = this.holding(this.client.current()) ?? [];
    if (!status?.model || status.state === "off" || status.state === "unasked") {
      this.item.hide();
      return;
    }
    const [icon, label] = LOOKS[status.state];
    const spent = new Intl.NumberFormat("en", { notation: "compact" }).format(status.spent).toLowerCase();
    this.item.text = `$(${icon}) ${label} · ${spent} tokens`;
    this.item.tooltip = [
      `${nameOf(status.model)} reviews a note when it is saved${status.code ? ", and the code at each commit" : ""}.`,
      spending(status),
      ...(status.trouble ? [status.trouble.message] : status.last),
    ].join("\n");
    this.item.command = { title: TITLE, command: COMMAND, arguments: [root] };
    this.item.show();
  }

  /** The innermost project. */
  private holding(uri: vscode.Uri | undefined): [vscode.Uri, AutomaticStatus] | undefined {
    const root = this.statuses.rootOf(uri) ?? "";
    const status = this.statuses.byRoot.get(root);
    return status && [vscode.Uri.parse(root), status];
  }

  private quietly(work: Promise<unknown>): void {
    work.catch((error) => error instanceof vscode.CancellationError || this.client.log.warn(`${TITLE}: ${error}`));
  }
}

function terms({ notes, notes_tokens, code_tokens, cap }: Offer): string[] {
  const names = notes.length > NOTES_NAMED ? counted(notes.length, "note") : notes.join(", ") || "the notes";
  return [
    `Stilltrue would send ${names} now (${about(notes_tokens)}), and then new entries as they are saved.`,
    `With code, it would also send excerpts of files that git does not ignore, now (${about(code_tokens)}, or twice that if the model asks for more) and after each commit.`,
    `What looks like a secret is masked. It stops at ${cap.toLocaleString("en")} tokens a day.`,
  ];
}

function about(tokens: number): string {
  return `about ${tokens.toLocaleString("en", { maximumSignificantDigits: 2 })} tokens`;
}

function spending({ state, spent, cap }: AutomaticStatus): string {
  const rest = state === "capped" ? " The next question does not fit, so the rest waits for tomorrow." : "";
  return `${spent.toLocaleString("en")} of ${cap.toLocaleString("en")} tokens spent today.${rest}`;
}
