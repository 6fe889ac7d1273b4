---
- name: Take the survey's answers
  ansible.builtin.import_playbook: survey.yml

- name: Run apply, bound to the plan that the workflow's first job has left
  ansible.builtin.import_playbook: day2net.cluster.apply
  vars:
    day2net_approved: "{{ (day2net_results | mandatory('This job follows day2net plan in a workflow.'))[inventory_hostname] }}"
