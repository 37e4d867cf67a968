version: "2"
run:
  allow-parallel-runners: true
linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - gocognit
    - gocritic
    - lll
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
  settings:
    depguard:
      rules:
        configs:
          files: ["${base-path}/configs/**"]
          deny:
            - {pkg: github.com/playmine/playmine/cmd, desc: imports run from cmd downward}
            - {pkg: github.com/playmine/playmine/analysis, desc: imports run from analysis downward}
            - {pkg: github.com/playmine/playmine/scrape, desc: configs knows no stage}
            - {pkg: github.com/playmine/playmine/embed, desc: configs knows no stage}
            - {pkg: github.com/playmine/playmine/cluster, desc: configs knows no stage}
            - {pkg: github.com/playmine/playmine/reports, desc: configs knows no stage}
        dataset:
          files: ["${base-path}/cmd/pipeline/internal/dataset/**", "!$test"]
          deny:
            - {pkg: github.com/playmine/playmine/analysis, desc: dataset knows no analysis}
            - {pkg: github.com/playmine/playmine/reports, desc: dataset knows no report}
            - {pkg: github.com/playmine/playmine/cmd/pipeline/internal/workflow, desc: workflow imports dataset}
            - {pkg: github.com/playmine/playmine/cmd/pipeline/internal/render, desc: dataset knows no report}
        render:
          files: ["${base-path}/cmd/pipeline/internal/render/**"]
          deny:
            - {pkg: github.com/playmine/playmine/cmd/pipeline/internal/workflow, desc: workflow imports render}
            - {pkg: github.com/playmine/playmine/cmd/pipeline/internal/dataset, desc: render takes plain results}
        analysis:
          files: ["${base-path}/analysis/**"]
          deny:
            - {pkg: github.com/playmine/playmine/cmd, desc: imports run from cmd downward}
            - {pkg: github.com/playmine/playmine/configs, desc: only cmd reads settings}
            - {pkg: github.com/playmine/playmine/reports, desc: analysis returns numbers}
            - {pkg: github.com/playmine/playmine/scrape/httpclient, desc: analysis uses no network}
        scrape:
          files: ["${base-path}/scrape/**", "!$test"]
          deny:
            - {pkg: github.com/playmine/playmine/cmd, desc: imports run from cmd downward}
            - {pkg: github.com/playmine/playmine/configs, desc: only cmd reads settings}
            - {pkg: github.com/playmine/playmine/analysis, desc: imports run from analysis downward}
            - {pkg: github.com/playmine/playmine/embed, desc: the stages never import each other}
            - {pkg: github.com/playmine/playmine/cluster, desc: the stages never import each other}
            - {pkg: github.com/playmine/playmine/reports, desc: the stages never import each other}
        embed:
          files: ["${base-path}/embed/**", "!$test"]
          deny:
            - {pkg: github.com/playmine/playmine/cmd, desc: imports run from cmd downward}
            - {pkg: github.com/playmine/playmine/configs, desc: only cmd reads settings}
            - {pkg: github.com/playmine/playmine/analysis, desc: imports run from analysis downward}
            - {pkg: github.com/playmine/playmine/scrape, desc: the stages never import each other}
            - {pkg: github.com/playmine/playmine/cluster, desc: the stages never import each other}
            - {pkg: github.com/playmine/playmine/reports, desc: the stages never import each other}
        cluster:
          files: ["${base-path}/cluster/**", "!$test"]
          deny:
            - {pkg: github.com/playmine/playmine/cmd, desc: imports run from cmd downward}
            - {pkg: github.com/playmine/playmine/configs, desc: only cmd reads settings}
            - {pkg: github.com/playmine/playmine/analysis, desc: imports run from analysis downward}
            - {pkg: github.com/playmine/playmine/scrape, desc: the stages never import each other}
            - {pkg: github.com/playmine/playmine/embed, desc: the stages never import each other}
            - {pkg: github.com/playmine/playmine/reports, desc: the stages never import each other}
        reports:
          files: ["${base-path}/reports/**", "!$test"]
          deny:
            - {pkg: github.com/playmine/playmine/cmd, desc: imports run from cmd downward}
            - {pkg: github.com/playmine/playmine/configs, desc: only cmd reads settings}
            - {pkg: github.com/playmine/playmine/analysis, desc: imports run from analysis downward}
            - {pkg: github.com/playmine/playmine/scrape, desc: the stages never import each other}
            - {pkg: github.com/playmine/playmine/embed, desc: the stages never import each other}
            - {pkg: github.com/playmine/playmine/cluster, desc: the stages never import each other}
        plumbing:
          files: ["${base-path}/internal/**", "!${base-path}/internal/bench/**", "!${base-path}/internal/servicetest/**"]
          deny:
            - {pkg: github.com/playmine/playmine/cmd, desc: imports run from cmd downward}
            - {pkg: github.com/playmine/playmine/configs, desc: only cmd reads settings}
            - {pkg: github.com/playmine/playmine/analysis, desc: imports run from analysis downward}
            - {pkg: github.com/playmine/playmine/scrape, desc: plumbing is below the stages}
            - {pkg: github.com/playmine/playmine/embed, desc: plumbing is below the stages}
            - {pkg: github.com/playmine/playmine/cluster, desc: plumbing is below the stages}
            - {pkg: github.com/playmine/playmine/reports, desc: plumbing is below the stages}
        test-support:
          files: ["$all", "!$test", "!${base-path}/internal/servicetest/**", "!${base-path}/internal/bench/**"]
          deny:
            - {pkg: github.com/playmine/playmine/internal/servicetest, desc: for tests only}
            - {pkg: github.com/playmine/playmine/internal/faultserver, desc: for tests only}
            - {pkg: github.com/playmine/playmine/internal/testenv, desc: for tests only}
            - {pkg: github.com/playmine/playmine/internal/bench, desc: for tests only}
    lll:
      line-length: 120
      tab-width: 4
    misspell:
      locale: US
      # A command alias, and words of other languages in headers and titles.
      ignore-rules: [analyse, artistas, introduccion, portugues, valentie]
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    gocognit:
      min-complexity: 30
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    rules:
      # A struct tag cannot be wrapped.
      - linters: [lll]
        source: '`.*(help|default):".*`$'
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/playmine/playmine]
