inputs:
  target: string
  count: { type: number, default: 1 }
stages:
  - id: deploy
    run: [./deploy, "${{ inputs.target }}", "${{ inputs.count }}"]
    outputs: { url: string }
outputs:
  url: { value: stages.deploy.outputs.url }
