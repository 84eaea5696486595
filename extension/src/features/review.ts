import * as vscode from "vscode";
import { asText, type Client, CurableError, type Location } from "../client";
import type { Choice, ModelName, Progress, ProposedCheck, ReviewPlan, ReviewResult } from "../generated/messages";
import { answered, literal } from "../prompts";
import { registerAutomatic } from "./review-automatic";
import { cured, nameOf, pickWay, requireAccess, serveModels, setUpEndpoint, showTrouble } from "./review-models";

const TITLE = "Deep Review";
const PLACES_SHOWN = 8;

export function register(client: Client): void {
  const review = new DeepReview(client);
  client.command("deepReview", async (asked?: { uri?: string; code?: boolean }) =>
    review.start(await client.choose(asked), asked?.code),
  );
  client.command("setReviewEndpoint", () => setUpEndpoint(client));
  serveModels(client);
  registerAutomatic(client);
}

class DeepReview {
  private showProgress?: (progress: Progress) => void;

  constructor(private readonly client: Client) {
    client.onNotification("stilltrue/reviewProgress", (progress) => this.showProgress?.(progress));
  }

  async start(uri: vscode.Uri, code?: boolean): Promise<void> {
    if (this.showProgress) {
      throw new CurableError("A review is running already.", "Show Progress", "notifications.showList");
    }
    const automatic = { label: "Automatic Review…", description: "at each save and commit" };
    const way = await pickWay(this.client, uri, TITLE, [
      { label: "any chat", kind: vscode.QuickPickItemKind.Separator },
      { label: "Copy the question", model: { through: "chat" } },
      { label: "Take the answer from the clipboard" },
      { label: "from now on", kind: vscode.QuickPickItemKind.Separator },
      automatic,
    ]);
    if (way === automatic) {
      return vscode.commands.executeCommand("stilltrue.automaticReview", uri);
    }
    await (way.model ? this.review(uri, way.model, code ?? (await pickCode())) : this.takeAnswer(uri));
  }

  private async review(uri: vscode.Uri, model: ModelName, code: boolean): Promise<void> {
    const plan = await this.plan(uri, { access: await requireAccess(this.client, model), code });
    if (plan && model.through === "chat") {
      const next = plan.questions.length > 1 ? "Then run Deep Review again for the next one." : "";
      await this.copy(uri, plan.questions[0] ?? "", [next, ...plan.description].join(" "));
    } else if (plan && (await confirm(model, code, plan))) {
      const { trouble, ...result } = await this.run(uri);
      if (!trouble) {
        return this.report(uri, result);
      }
      if (result.found || result.proposals.length) {
        void this.report(uri, result);
      }
      if (await showTrouble(trouble, result.summary)) {
        await this.review(uri, await cured(this.client, uri, TITLE, trouble.cure), code);
      }
    }
  }

  private async plan(uri: vscode.Uri, choice: Choice): Promise<ReviewPlan | undefined> {
    const plan = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Window, title: "Deep Review: reading the notes" },
      () => this.client.request("stilltrue/planReview", uri, choice),
    );
    if (plan.withheld.length && !choice.include) {
      return this.plan(uri, { ...choice, include: await pickPrivate(plan.withheld) });
    }
    if (plan.questions.length) {
      return plan;
    }
    const offer = choice.everything ? "OK" : "Review Everything Again";
    const again = await vscode.window.showInformationMessage(asText(plan.description.join(" ")), offer);
    return again && !choice.everything ? this.plan(uri, { ...choice, everything: true }) : undefined;
  }

  private run(uri: vscode.Uri): Thenable<ReviewResult> {
    const options = { location: vscode.ProgressLocation.Notification, title: TITLE, cancellable: true };
    return vscode.window.withProgress(options, async (bar, token) => {
      let shown = 0;
      this.showProgress = ({ done, total, message }) => {
        const increment = Math.max(0, (100 * done) / total - shown);
        shown += increment;
        bar.report({ message: asText(message), increment: increment || undefined });
      };
      token.onCancellationRequested(() => this.client.request("stilltrue/cancelReview", uri));
      try {
        return await this.client.request("stilltrue/runReview", uri);
      } finally {
        this.showProgress = undefined;
      }
    });
  }

  private async copy(uri: vscode.Uri, question: string, more: string): Promise<void> {
    await vscode.env.clipboard.writeText(question);
    const message = `The question is copied. Paste it into a chat, and copy the answer. ${more.trim()}`;
    if (await vscode.window.showInformationMessage(asText(message), "Take the Answer")) {
      await this.takeAnswer(uri);
    }
  }

  private async takeAnswer(uri: vscode.Uri): Promise<void> {
    const text = await vscode.env.clipboard.readText();
    const result = await this.client.request("stilltrue/answerReview", uri, { text }).catch((error: Error) => error);
    if (result instanceof Error) {
      const message = asText(`${result.message} Copy the chat's whole answer, and take it again.`);
      return (await vscode.window.showErrorMessage(message, "Take the Answer")) ? this.takeAnswer(uri) : undefined;
    }
    await (result.next_question ? this.copy(uri, result.next_question, result.summary) : this.report(uri, result));
  }

  private async report(uri: vscode.Uri, { summary, found, proposals }: Omit<ReviewResult, "trouble">): Promise<void> {
    const offers = [...(found ? ["Show Problems"] : []), ...(proposals.length ? ["See Proposed Checks"] : [])];
    const chosen = await vscode.window.showInformationMessage(asText(summary), ...(offers.length ? offers : ["OK"]));
    if (chosen && found) {
      await vscode.commands.executeCommand("workbench.actions.view.problems");
    }
    if (chosen === "See Proposed Checks") {
      await this.offer(uri, proposals);
    }
  }

  private async offer(uri: vscode.Uri, proposals: ProposedCheck[]): Promise<void> {
    const accept = (chosen: ProposedCheck[]) =>
      this.client.request("stilltrue/acceptCheck", uri, { text: chosen.map(({ id }) => id).join(",") });
    for (const [index, proposal] of proposals.entries()) {
      await this.client.reveal(proposal.at);
      const rest = proposals.slice(index);
      const question = asText(`Add this check to “${proposal.decision}”?`);
      const answers = ["Add", "Skip", ...(rest.length > 1 ? ["Add All…"] : [])];
      const options = { modal: true, detail: dryRun(proposal) };
      const answer = await vscode.window.showInformationMessage(question, options, ...answers);
      if (answer === "Add") {
        await accept([proposal]);
      } else if (answer !== "Skip") {
        const chosen = answer ? await pickChecks(rest) : [];
        if (chosen.length) {
          await accept(chosen);
        }
        return;
      }
    }
  }
}

function dryRun({ comment, would_flag }: ProposedCheck): string {
  const places = would_flag.slice(0, PLACES_SHOWN).map(placeName).join(", ");
  return `${comment}\n\nToday it would flag ${places ? `${would_flag.length} in all: ${places}` : "nothing"}.`;
}

async function pickChecks(proposals: ProposedCheck[]): Promise<ProposedCheck[]> {
  const rows = proposals.map((proposal) => ({
    label: literal(proposal.decision),
    description: `would flag ${proposal.would_flag.length}`,
    detail: literal(proposal.comment),
    picked: true,
    proposal,
  }));
  const options = { title: "Add Proposed Checks", canPickMany: true } as const;
  return ((await vscode.window.showQuickPick(rows, options)) ?? []).map(({ proposal }) => proposal);
}

async function pickCode(): Promise<boolean> {
  const rows = [
    { label: "The notes against each other", description: "sends no source", code: false },
    { label: "The notes against the code", description: "sends excerpts of source files", code: true },
  ];
  return answered(await vscode.window.showQuickPick(rows, { title: TITLE, placeHolder: "Review what?" })).code;
}

async function pickPrivate(paths: string[]): Promise<string[]> {
  const rows = paths.map((path) => ({ label: literal(path), path }));
  const placeHolder = "These notes are private, and are left out. Tick any that may be sent.";
  const options = { title: TITLE, placeHolder, canPickMany: true } as const;
  return answered(await vscode.window.showQuickPick(rows, options)).map(({ path }) => path);
}

async function confirm(model: ModelName, code: boolean, { description, questions }: ReviewPlan): Promise<boolean> {
  const question = asText(`Send this project's notes${code ? " and code" : ""} to ${nameOf(model)}?`);
  const options = { modal: true, detail: description.join("\n\n") };
  const answer = await vscode.window.showInformationMessage(question, options, "Send", "Read It First");
  if (answer !== "Read It First") {
    return answer === "Send";
  }
  await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ content: questions.join("\n\n") }));
  return (await vscode.window.showInformationMessage(question, "Send")) === "Send";
}

function placeName({ uri, range }: Location): string {
  return `${vscode.workspace.asRelativePath(vscode.Uri.parse(uri))}:${range.start.line + 1}`;
}
