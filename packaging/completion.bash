# Completes understudy's commands and options from its own --help. In zsh, run `autoload bashcompinit; bashcompinit` first.
# shellcheck shell=bash
_understudy() {
  local word=${COMP_WORDS[COMP_CWORD]} choices
  if ((COMP_CWORD == 1)); then
    choices="--help --version $("${COMP_WORDS[0]}" --help | sed -n 's/^  \([a-z][a-z]*\) .*/\1/p')"
  elif [[ $word == -* ]]; then
    choices=$("${COMP_WORDS[0]}" "${COMP_WORDS[1]}" --help 2>/dev/null | sed -n 's/^  \(-h,\)\{0,1\}\(--[a-z-]*\).*/\2/p')
  else
    case ${COMP_WORDS[COMP_CWORD - 1]} in
      --format) choices=$("${COMP_WORDS[0]}" "${COMP_WORDS[1]}" --help | sed -n 's/^  --format FORMAT *\(.*\);.*/\1/p' | tr -d ,) ;;
      --level) choices="f2 f3 f4" ;;
      --runners) choices="replay property model differential" ;;
      *) return ;;
    esac
  fi
  # shellcheck disable=SC2207  # zsh has no mapfile, and no choice holds a space
  COMPREPLY=($(compgen -W "$choices" -- "$word"))
}
complete -o default -F _understudy understudy
