env-file: [.env, .env.local]
stages:
  - id: build
    run: make
