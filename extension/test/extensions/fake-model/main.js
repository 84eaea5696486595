const vscode = require("vscode");

exports.activate = () => {
  // With no `answer`, the model stalls until it is given one for that prompt, or is cancelled.
  const waiting = [];
  const script = { answer: undefined, prompts: [], give: (index, text) => waiting[index](text) };
  vscode.lm.registerLanguageModelChatProvider("fake", {
    provideLanguageModelChatInformation: () => [
      {
        id: "sage",
        name: "Fake Sage",
        family: "sage",
        version: "1",
        maxInputTokens: 64000,
        maxOutputTokens: 4000,
        capabilities: {},
      },
    ],
    async provideLanguageModelChatResponse(_model, messages, _options, progress, token) {
      const index = script.prompts.push(messages.at(-1).content[0].value) - 1;
      const given = new Promise((resolve) => {
        waiting[index] = resolve;
        token.onCancellationRequested(() => resolve(""));
      });
      progress.report(new vscode.LanguageModelTextPart(script.answer ?? (await given)));
    },
    provideTokenCount: async () => 1,
  });
  return script;
};
