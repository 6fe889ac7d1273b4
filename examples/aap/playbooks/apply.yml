---
- name: Take the survey's answers
  ansible.builtin.import_playbook: survey.yml

- name: Run apply
  ansible.builtin.import_playbook: day2net.cluster.apply
