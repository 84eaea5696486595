name: Stilltrue
description: Annotates what a pull request makes untrue in the notes for AI agents, and where it breaks a decision.
branding:
  icon: check-circle
  color: green

inputs:
  path:
    description: The project's folder, or a part of it, from the workspace.
    default: "."
  since:
    description: Where the change starts. By default, the base of the pull request, the merge group or the push.
    default: ""
  fail-on:
    description: The lowest level that fails the step. One of error, warning, info and never.
    default: warning
  endpoint:
    description: An OpenAI-compatible server. With it, a model and a key, the change is reviewed, which sends notes and code.
    default: ""
  model:
    description: The model to ask.
    default: ""
  api-key:
    description: The endpoint's key, from a secret. Without one there is no review.
    default: ""
  token:
    description: Used to fetch the history that the checkout lacks.
    default: ${{ github.token }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.12"
        update-environment: false
    # -I keeps the current folder, which is the repository under check, off Python's path.
    - name: Install Stilltrue
      id: install
      shell: bash
      working-directory: ${{ runner.temp }}
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -I -m venv stilltrue
        python="$RUNNER_TEMP/stilltrue/bin/python"
        if [ "$RUNNER_OS" = Windows ]; then python="$RUNNER_TEMP/stilltrue/Scripts/python.exe"; fi
        sed -n 's/^\([A-Za-z0-9].*\) \\$/\1/p' "$GITHUB_ACTION_PATH/scripts/requirements.txt" > stilltrue/pins.txt
        "$python" -I -m pip install --quiet --disable-pip-version-check --constraint stilltrue/pins.txt "$GITHUB_ACTION_PATH"
        echo "python=$python" >> "$GITHUB_OUTPUT"
    - name: Check the change
      shell: bash
      env:
        PYTHON: ${{ steps.install.outputs.python }}
        INPUT_PATH: ${{ inputs.path }}
        INPUT_SINCE: ${{ inputs.since }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_ENDPOINT: ${{ inputs.endpoint }}
        INPUT_MODEL: ${{ inputs.model }}
        INPUT_API_KEY: ${{ inputs.api-key }}
        INPUT_TOKEN: ${{ inputs.token }}
      run: |
        "$PYTHON" -I "$GITHUB_ACTION_PATH/integrations/github/run.py"
