const vscode = require("vscode");

exports.activate = () => {
  // With no `answer`, the model stalls until it is cancelled.
  const script = { answer: undefined, prompts: [] };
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
      script.prompts.push(messages.at(-1).content[0].value);
      if (script.answer === undefined) {
        await new Promise((resolve) => token.onCancellationRequested(resolve));
      } else {
        progress.report(new vscode.LanguageModelTextPart(script.answer));
      }
    },
    provideTokenCount: async () => 1,
  });
  return script;
};
