import * as vscode from "vscode";
import { asText, type Client, type Location } from "../client";
import { answered, literal } from "../prompts";
import { askModel, type Choice, pickWay, setUpEndpoint, type Way } from "./review-models";

interface Plan {
  description: string[];
  questions: string[];
  withheld: string[];
}

interface Proposal {
  id: string;
  at: Location;
  decision: string;
  comment: string;
  would_flag: Location[];
}

interface Outcome {
  summary: string;
  found: number;
  problems: string[];
  proposals: Proposal[];
}

interface Progress {
  done: number;
  total: number;
  message: string;
}

const PLACES_SHOWN = 8;

export function register(client: Client): void {
  const review = new DeepReview(client);
  client.command("deepReview", async () => review.start(await client.choose()));
  client.command("setReviewEndpoint", () => setUpEndpoint(client));
}

class DeepReview {
  private running?: { model?: vscode.LanguageModelChat; show: (progress: Progress) => void };
  private question?: vscode.CancellationTokenSource;

  constructor(private readonly client: Client) {
    client.onNotification<Progress>("stilltrue/reviewProgress", (progress) => this.running?.show(progress));
    client.onRequest<string>("stilltrue/askModel", (prompt) => {
      this.question?.cancel(); // the server has given up on it
      this.question = new vscode.CancellationTokenSource();
      const model = this.running?.model;
      return model ? askModel(model, prompt, this.question.token) : { error: "no review is running" };
    });
  }

  async start(uri: vscode.Uri): Promise<void> {
    if (this.running) {
      throw new Error("A review is running already.");
    }
    const way = await pickWay(this.client, uri);
    if (!way.choice) {
      return this.takeAnswer(uri);
    }
    const plan = await this.plan(uri, way.choice);
    if (plan && way.choice.through === "chat") {
      await this.copy(uri, plan);
    } else if (plan && (await confirm(way, plan))) {
      await this.report(uri, await this.run(uri, way));
    }
  }

  private async plan(uri: vscode.Uri, choice: Choice, everything = false): Promise<Plan | undefined> {
    const tokens = vscode.workspace.getConfiguration("stilltrue.review").get<number | null>("tokens");
    const plan = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Window, title: "Deep Review: reading the notes" },
      () => this.client.request<Plan>("stilltrue/planReview", uri, { ...choice, tokens, everything }),
    );
    if (plan.withheld.length && !choice.include) {
      return this.plan(uri, { ...choice, include: await pickPrivate(plan.withheld) }, everything);
    }
    if (plan.questions.length) {
      return plan;
    }
    const offers = everything ? [] : ["Review Everything Again"];
    const again = await vscode.window.showInformationMessage(plan.description.join(" "), ...offers);
    return again ? this.plan(uri, choice, true) : undefined;
  }

  private run(uri: vscode.Uri, way: Way): Thenable<Outcome> {
    const options = { location: vscode.ProgressLocation.Notification, title: "Deep Review", cancellable: true };
    return vscode.window.withProgress(options, async (bar, token) => {
      let shown = 0;
      const show = ({ done, total, message }: Progress) => {
        const increment = Math.max(0, (100 * done) / total - shown);
        shown += increment;
        bar.report({ message: asText(message), increment: increment || undefined });
      };
      this.running = { model: way.model, show };
      token.onCancellationRequested(() => this.client.request("stilltrue/cancelReview", uri));
      try {
        return await this.client.request<Outcome>("stilltrue/runReview", uri);
      } finally {
        this.running = undefined;
        this.question?.cancel();
      }
    });
  }

  private async copy(uri: vscode.Uri, { description, questions }: Plan): Promise<void> {
    await vscode.env.clipboard.writeText(questions[0] ?? "");
    const next = questions.length > 1 ? " Then run Deep Review again for the next one." : "";
    const message = `The question is copied. Paste it into a chat, and copy the answer.${next} ${description.join(" ")}`;
    if (await vscode.window.showInformationMessage(asText(message), "Take the Answer")) {
      await this.takeAnswer(uri);
    }
  }

  private async takeAnswer(uri: vscode.Uri): Promise<void> {
    const text = await vscode.env.clipboard.readText();
    await this.report(uri, await this.client.request<Outcome>("stilltrue/answerReview", uri, { text }));
  }

  private async report(uri: vscode.Uri, { summary, found, problems, proposals }: Outcome): Promise<void> {
    const offers = [...(found ? ["Show Problems"] : []), ...(proposals.length ? ["See Proposed Checks"] : [])];
    const show = problems.length ? vscode.window.showErrorMessage : vscode.window.showInformationMessage;
    const chosen = await show(asText([...problems, summary].join(" ")), ...offers);
    if (chosen && found) {
      await vscode.commands.executeCommand("workbench.actions.view.problems");
    }
    if (chosen === "See Proposed Checks") {
      await this.offer(uri, proposals);
    }
  }

  private async offer(uri: vscode.Uri, proposals: Proposal[]): Promise<void> {
    for (const { id, at, decision, comment, would_flag } of proposals) {
      await this.client.reveal(at);
      const places = would_flag.slice(0, PLACES_SHOWN).map(placeName).join(", ");
      const today = places ? `${would_flag.length} in all: ${places}` : "nothing";
      const options = { modal: true, detail: `${comment}\n\nToday it would flag ${today}.` };
      const question = asText(`Add this check to “${decision}”?`);
      const answer = await vscode.window.showInformationMessage(question, options, "Add", "Skip");
      if (!answer) {
        return;
      }
      if (answer === "Add") {
        await this.client.request("stilltrue/acceptCheck", uri, { text: id });
      }
    }
  }
}

async function pickPrivate(paths: string[]): Promise<string[]> {
  const rows = paths.map((path) => ({ label: literal(path), path }));
  const placeHolder = "These notes are private, and are left out. Tick any that may be sent.";
  const options = { title: "Deep Review", placeHolder, canPickMany: true } as const;
  return answered(await vscode.window.showQuickPick(rows, options)).map(({ path }) => path);
}

async function confirm(way: Way, { description, questions }: Plan): Promise<boolean> {
  const question = asText(`Send this project's notes to ${way.label}?`);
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
