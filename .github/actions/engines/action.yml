name: Install the engines
description: Installs every engine and tool in a Debian container, and puts the engines on PATH.
runs:
  using: composite
  steps:
    - run: apt-get update -qq && apt-get install -y -qq --no-install-recommends bzip2 npm
      shell: bash
    - uses: mamba-org/setup-micromamba@v2
      with:
        init-shell: none
        micromamba-binary-path: /usr/local/bin/micromamba
    - run: |
        dir=$RUNNER_TEMP/engines
        .ci/install-engines "$dir"
        echo "LOOPCHECK_ENGINES=$dir" >>"$GITHUB_ENV"
        printf '%s\n' "$dir"/{deno,bun,qjs,node26}/bin >>"$GITHUB_PATH"
      shell: bash
