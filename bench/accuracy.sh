#!/bin/sh
# accuracy.sh MOUSEDYN STUDIES: prints the first table of docs/research/accuracy.md, measured with that program.
# Where a row differs from the page, the page's follows it on standard error.
set -eu
export LC_ALL=C
program=$1 studies=$2 page=$(dirname "$0")/../docs/research/accuracy.md
# The shipped statistics are fitted on these, so each is cross-validated with the other two.
fitted='random-targets same-mouse same-touchpad'

for study in other-days week-apart $fitted; do
  [ -d "$studies/$study" ] || { echo "There is no $studies/$study; see docs/research/accuracy.md." >&2; exit 1; }
done

row() {
  label="| \`$*\` |" study=$1
  shift
  case " $fitted " in *" $study "*)
    set -- "$@" --folds 3
    for other in $fitted; do
      [ "$other" = "$study" ] || set -- "$@" --fit-also "$studies/$other"
    done
  esac
  report=$("$program" eval "$studies/$study" "$@" --json)
  figures=$(printf %s "$report" | jq -er '.results[0] | (.far, .frr, .eer | .value, .low, .high), .far_worst_person')
  # shellcheck disable=SC2086
  line=$label$(printf ' %.1f (%.1f–%.1f) | %.1f (%.1f–%.1f) | %.1f (%.1f–%.1f) | %.1f |' $figures)
  echo "$line"
  documented=$(grep -F -m1 "$label" "$page" || true)
  [ "$line" = "$documented" ] || echo "$documented on the page" >&2
}

echo "| Study and options | FAR | FRR | EER | Weakest account's FAR |"
echo '|---|---|---|---|---|'
row other-days --days 4 --learn
row other-days --days 4
row other-days --movements recorded
row week-apart --movements 48
row same-mouse --movements 48
row same-touchpad --movements 48
row random-targets --movements 24
