---
# Configuration as code, for the role infra.aap_configuration.dispatch. It expects these to exist:
#   the project `day2net`, a repository with the playbooks beside this file;
#   the inventory `day2net`, with the host localhost, whose variables describe the networks;
#   the inventory `day2net bare`, with localhost and no variables;
#   the credential `day2net`, of type OpenShift or Kubernetes API Bearer Token;
#   the credential `day2net heal`, of the same type, for a user with the roles of rbac/day2net-heal.yml;
#   the execution environment `day2net`.
controller_templates:
  - name: day2net apply
    playbook: playbooks/apply.yml
    inventory: day2net
    <<: &common
      organization: Default
      project: day2net
      credentials: [day2net]
      execution_environment: day2net
      diff_mode: true
      ask_variables_on_launch: true
  - name: day2net plan
    playbook: playbooks/apply.yml
    job_type: check
    inventory: day2net
    <<: *common
  - name: day2net apply approved
    playbook: playbooks/apply_approved.yml
    inventory: day2net
    <<: *common
  - name: day2net history
    playbook: playbooks/history.yml
    inventory: day2net bare
    <<: *common
  - name: day2net rollback
    playbook: playbooks/rollback.yml
    inventory: day2net
    <<: *common
  - name: day2net heal
    playbook: playbooks/heal.yml
    # With no variables, heal uses the stored revisions, so it never applies an edit that nobody has approved.
    inventory: day2net bare
    organization: Default
    project: day2net
    credentials: [day2net heal]
    execution_environment: day2net
  - name: day2net verify
    playbook: playbooks/verify.yml
    inventory: day2net
    <<: *common
  - name: day2net remove
    playbook: playbooks/remove.yml
    inventory: day2net
    <<: *common
    survey_enabled: true
    survey_spec:
      name: What to remove
      description: No other network is touched.
      spec:
        - variable: day2net_remove
          question_name: Networks to remove
          question_description: "Names, such as: amber, teal. The word all means every network of the inventory."
          type: text
          required: true

controller_workflows:
  - name: day2net change
    organization: Default
    survey_enabled: true
    survey_spec:
      name: This change
      description: An answer replaces the inventory's value. A blank answer keeps it.
      # No defaults, and no day2net_ names: either would override the inventory. playbooks/survey.yml copies the answers.
      spec:
        - {variable: survey_batch, question_name: Nodes at once, type: text, required: false}
        - {variable: survey_limit, question_name: Only these nodes, type: text, required: false}
        - {variable: survey_skip, question_name: Not these nodes, type: text, required: false}
        - {variable: survey_accept, question_name: Finding codes to accept, type: text, required: false}
        - variable: survey_probe
          question_name: Probe on the wire
          type: multiplechoice
          choices: ["false", "true"]
          required: false
    simplified_workflow_nodes:
      - {identifier: plan, unified_job_template: day2net plan, success_nodes: [approve]}
      - identifier: approve
        approval_node: {name: Approve the plan, timeout: 86400}
        success_nodes: [apply]
      - {identifier: apply, unified_job_template: day2net apply approved}

controller_schedules:
  - name: day2net heal
    description: Gives new and replaced nodes their uplinks. It writes nothing when nothing is wrong.
    unified_job_template: day2net heal
    rrule: DTSTART:20260101T000000Z RRULE:FREQ=MINUTELY;INTERVAL=15
