// Written by scripts/generate.py from the server's types. Do not edit it.

import type { Location } from "vscode-languageclient/node";

export interface Requests {
  "stilltrue/acceptCheck": { params: Text; result: null };
  "stilltrue/allowReview": { params: Allowance; result: null };
  "stilltrue/answerReview": { params: Text; result: ReviewResult };
  "stilltrue/brief": { params: Plan; result: Brief };
  "stilltrue/cancelReview": { params: NoParams; result: null };
  "stilltrue/chatDecisions": { params: NoParams; result: ChatDecision[] };
  "stilltrue/checkpointName": { params: CodeSymbol; result: SavedCheckpoint };
  "stilltrue/checkpointText": { params: WhichCheckpoint; result: string };
  "stilltrue/checkpointVersions": { params: WhichCheckpoint; result: Version[] };
  "stilltrue/checkpoints": { params: WhichCheckpoint; result: ListedCheckpoint[] };
  "stilltrue/compareCheckpoint": { params: WhichCheckpoint; result: string };
  "stilltrue/countTokens": { params: WritingText; result: number };
  "stilltrue/decisions": { params: NoParams; result: Listing };
  "stilltrue/decisionsAbout": { params: InFile; result: Card[] };
  "stilltrue/draftCheckpoint": { params: WhichCheckpoint; result: CheckpointDraft };
  "stilltrue/draftHandoff": { params: HandoffSources; result: HandoffDraft };
  "stilltrue/marks": { params: InFile; result: Mark[] };
  "stilltrue/newPlan": { params: WritingText; result: string };
  "stilltrue/offerReview": { params: Access; result: Offer };
  "stilltrue/pauseReview": { params: Pause; result: null };
  "stilltrue/pinSession": { params: PinParams; result: null };
  "stilltrue/planCost": { params: Plan; result: PlanCost };
  "stilltrue/planReview": { params: Choice; result: ReviewPlan };
  "stilltrue/recordDecision": { params: Decision; result: Recorded };
  "stilltrue/relatedEntries": { params: WritingText; result: RelatedEntry[] };
  "stilltrue/retryReview": { params: NoParams; result: null };
  "stilltrue/reviewAgents": { params: NoParams; result: string[] };
  "stilltrue/runReview": { params: NoParams; result: ReviewResult };
  "stilltrue/saveHandoff": { params: CorrectedHandoff; result: SavedHandoff };
  "stilltrue/session": { params: NoParams; result: Page };
  "stilltrue/sessionFacts": { params: NoParams; result: Offered };
  "stilltrue/sessions": { params: NoParams; result: Listed[] };
  "stilltrue/settle": { params: ToSettle; result: Settled };
  "stilltrue/splitPlan": { params: Plan; result: string[] };
  "stilltrue/unsettled": { params: NoParams; result: Unsettled[] };
  "stilltrue/writeCheckpoint": { params: Picks; result: SavedCheckpoint };
}

export interface Notifications {
  "stilltrue/automaticReview": AutomaticStatus;
  "stilltrue/checked": Checked;
  "stilltrue/closed": null;
  "stilltrue/dropPrompt": number;
  "stilltrue/meter": Status | null;
  "stilltrue/reviewProgress": Progress;
  "stilltrue/summary": Summary | null;
  "stilltrue/trouble": string;
}

export interface Questions {
  "stilltrue/askModel": Prompt;
  "stilltrue/preview": Preview;
  "stilltrue/reachModel": ModelName;
  "stilltrue/save": string[];
}

export interface Access {
  model: ModelName;
  key?: string | null;
  window?: number | null;
  tokens?: number | null;
}

export interface Allowance {
  model?: ModelName | null;
  code?: boolean;
}

export interface AutomaticStatus {
  state: "unasked" | "off" | "on" | "running" | "paused" | "capped" | "failed";
  model: ModelName | null;
  code: boolean;
  spent: number;
  cap: number;
  trouble: Trouble | null;
  last: string[];
}

export interface Brief {
  text: string;
  tokens: number;
  omitted: number;
  caveats: string[];
}

export interface Card {
  id: string;
  text: string;
  standing: Standing;
  is_decision: boolean;
  log: string;
  place: Link;
  opens: Location;
  why: string[];
  is_repeat: boolean;
  by_review: boolean;
  evidence: Link[];
  history: Kin[];
  finding: string;
}

export interface ChatDecision {
  text: string;
  turn: number;
}

export interface Checked {
  notes: number;
}

export interface CheckpointDraft {
  path: string;
  exists: boolean;
  items: DraftItem[];
  caveats: string[];
}

export interface Choice {
  access: Access;
  code?: boolean;
  everything?: boolean;
  include?: string[];
}

export interface Chunk {
  tokens: number;
  files: string[];
}

export interface CodeSymbol {
  name: string;
  path: string;
  kind: string;
}

export interface CorrectedHandoff {
  text: string;
  base?: string;
  records?: string;
}

export type Cure = "key" | "endpoint" | "model";

export interface Decision {
  text: string;
  because?: string;
  supersedes?: string;
  amends?: string;
  series?: string;
}

export interface DraftItem {
  id: string;
  label: string;
  text: string;
  source: string;
  picked: boolean;
  remark: string;
}

export interface HandoffDraft {
  path: string;
  text: string;
  base: string;
  records: string;
  caveats: string[];
}

export interface HandoffSources {
  said?: number[];
  plan?: string;
}

export interface InFile {
  uri?: string;
}

export interface Kin {
  relation: string;
  link: Link;
}

export interface Link {
  label: string;
  at: Location;
}

export interface Listed {
  path: string;
  title: string;
  description: string;
  pinned: boolean;
}

export interface ListedCheckpoint {
  path: string;
  uri: string;
  name: string;
  turn: number | null;
  date: string | null;
}

export interface Listing {
  cards: Card[];
  notes: Link[];
  skipped: Skipped[];
}

export interface Mark {
  at: Location;
  standing: Standing;
}

export interface ModelName {
  through: "editor" | "agent" | "endpoint" | "chat";
  name?: string;
  address?: string;
}

export type NoParams = Record<string, never>;

export interface NoteCost {
  path: string;
  tokens: number;
  is_plan: boolean;
}

export interface Offer {
  entries: number;
  notes: string[];
  notes_tokens: number;
  code_tokens: number;
  cap: number;
}

export interface Offered {
  source: string;
  lines: OfferedLine[];
}

export interface OfferedLine {
  kind: string;
  text: string;
}

export interface Page {
  reading: Status;
  checkpoints: number[];
  amber_percent: number;
  red_percent: number;
  points: Point[];
  compactions: number[];
  shares: Share[];
  largest_files: Share[];
}

export interface Pause {
  paused: boolean;
}

export interface Picks {
  name?: string;
  picks?: Record<string, boolean>;
  decisions?: string[];
  out_of_scope?: string[];
  next_actions?: string[];
}

export interface PinParams {
  transcript: string | null;
}

export interface Plan {
  plan?: string;
  audience?: string;
  chunk?: number;
  tokens?: number;
}

export interface PlanCost {
  plan: string;
  message: string;
  chunks: Chunk[];
}

export interface Point {
  turn: number;
  used: number | null;
  prompt: string;
  after_compaction: boolean;
}

export interface Preview {
  title: string;
  files: PreviewedFile[];
}

export interface PreviewedFile {
  uri: string;
  before: string | null;
  after: string;
}

export interface Progress {
  done: number;
  total: number;
  message: string;
}

export interface Prompt {
  id: number;
  model: string;
  text: string;
}

export interface ProposedCheck {
  id: string;
  at: Location;
  decision: string;
  comment: string;
  would_flag: Location[];
}

export interface QuotedSide {
  place: string;
  quote: string;
}

export interface Recorded {
  summary: string;
  at: Location;
  warnings: number;
}

export interface RelatedEntry {
  name: string;
  title: string;
  place: string;
}

export interface ReviewPlan {
  description: string[];
  questions: string[];
  withheld: string[];
}

export interface ReviewResult {
  summary: string;
  found: number;
  proposals: ProposedCheck[];
  trouble: Trouble | null;
  next_question: string | null;
}

export interface SavedCheckpoint {
  path: string;
  uri: string;
  added: number;
  dropped: number;
}

export interface SavedHandoff {
  uri: string;
  base: string;
}

export interface SettleChoice {
  title: string;
  proposed: boolean;
}

export interface Settled {
  applied: boolean;
  summary: string;
}

export interface Share {
  name: string;
  tokens: number;
}

export interface Signal {
  kind: string;
  turn: number;
  message: string;
  evidence: string[];
}

export interface Skipped {
  path: string;
  reason: string;
}

export type Standing = "false" | "in conflict" | "due" | "verified" | "not yet reviewed" | "not verifiable" | "proposed" | "no longer in force";

export interface Status {
  session: string | null;
  used: number | null;
  window: number;
  percent: number | null;
  zone: Zone;
  reason: string;
  turns: number;
  notes: NoteCost[] | null;
  signals: Signal[];
  recent_signals: Signal[];
  checkpoint_prompts: Signal[];
  label: string;
  details: string[];
  idle: boolean;
}

export type Step = "record" | "settle" | "mend" | "verify" | "review";

export interface Summary {
  notes: number;
  counts: Partial<Record<Standing, number>>;
  wrong: number;
  other_warnings: number;
  text: string;
  step: Step | null;
  incomplete: string[];
}

export interface Text {
  text: string;
}

export interface ToSettle {
  take?: string[];
  all?: boolean;
}

export interface Trouble {
  message: string;
  cure: Cure;
}

export interface Unsettled {
  id: string;
  message: string;
  at: Location;
  sides: QuotedSide[];
  choices: SettleChoice[];
  needs_choice: string;
  not_alone: string;
}

export interface Version {
  commit: string;
  date: string;
  subject: string;
}

export interface WhichCheckpoint {
  name?: string;
  ref?: string;
}

export interface WritingText {
  text?: string;
}

export type Zone = "unknown" | "green" | "amber" | "red";
