# shellcheck shell=bash
# Completion for raykiln. It reads the commands and the options from the program's own --help.

_raykiln() {
  local program=${1/#\~/$HOME} current=$2 previous=$3 command=view commands help words=
  # Bash splits a word at each colon and equals sign.
  [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}
  commands=$("$program" --help 2>/dev/null | sed -nE 's/^  ([a-z]+) .*/\1/p' | tr '\n' ' ')
  ((COMP_CWORD == 1)) || [[ " $commands" != *" ${COMP_WORDS[1]} "* ]] || command=${COMP_WORDS[1]}
  help=$("$program" "$command" --help 2>/dev/null)

  case $previous in
    --device) words="auto cpu all cuda opencl" ;;
    --denoiser) words="auto oidn builtin" ;;
    --aov) words="albedo normal depth position object material flow cryptomatte components lights" ;;
    --views) words="sphere: hemisphere:" ;;
    --kernel) words="path whitted ao normals heat" ;;
  esac

  local value_name='' takes_files=yes
  [[ $previous == -* && $help =~ $'\n  '(-[a-z],)?"$previous"(,--[a-z-]+)?\ ([^ ]+) ]] && value_name=${BASH_REMATCH[3]}
  if [[ $value_name ]]; then
    [[ $value_name == *FILE* ]] || takes_files=
  elif [[ $current == -* ]]; then
    words=$(sed -nE 's/^  (-[a-z],)?(--[a-z-]+).*/\2/p' <<<"$help")
    ((COMP_CWORD > 1)) || words+=" --version"
    takes_files=
  elif ((COMP_CWORD == 1)); then
    words=$commands
  fi

  mapfile -t COMPREPLY < <(
    compgen -W "$words" -- "$current"
    [[ -z $takes_files ]] || compgen -f -- "$current"
  )
}

complete -o filenames -F _raykiln raykiln
