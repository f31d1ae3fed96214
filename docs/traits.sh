#!/usr/bin/env bash
# Draws traits.svg from the examples in traits.md. Needs Graphviz.
set -euo pipefail
cd "$(dirname "$0")"
declare -A colours=([L]='#b9d9f5' [S]='#faf0a0' [W]='#fbc58f' [plain]=white)

drawBlock() {
  local name successors header merge continueTarget
  IFS=':/' read -r name successors header <<<"$1"
  IFS=, read -r merge continueTarget <<<"${header:1}"
  local kind=${header:0:1}
  echo "$name [label=$name, fillcolor=\"${colours[${kind:-plain}]}\"]"
  for successor in ${successors//,/ }; do echo "$name -> $successor"; done
  [[ -z $merge ]] || echo "$name -> $merge [style=dashed, color=gray50]"
  [[ -z $continueTarget ]] || echo "$name -> $continueTarget [style=dotted, color=gray30, penwidth=1.5]"
}

drawExamples() {
  # shellcheck disable=SC2016 # The backticks are Markdown's.
  sed -nE 's/^\| `([a-z-]+)` \|.*`(.*)` \|$/\1 \2/p' traits.md | while read -r trait example; do
    echo 'digraph { ranksep=0.25 node [fontname=Helvetica, fontsize=11] edge [arrowsize=0.5]'
    echo "title [label=\"$trait\", shape=plain]"
    echo 'node [shape=circle, style=filled, fixedsize=true, width=0.25]'
    for block in $example; do drawBlock "$block"; done
    echo 'title -> e [style=invis] { rank=source title } }'
  done
}

# Halves the size, by dropping what does not show and stating the font once.
compact() {
  sed -E '/^(<!--.*-->|<title>.*|<g id="(node|edge).*|<\/g>)$/d
    s/(\.[0-9])[0-9]/\1/g
    s/^<text [^>]*( x="[^"]*" y="[^"]*")[^>]*/<text\1/
    s/^<polygon fill="black" stroke="black"/<polygon/
    s/^<g /<g text-anchor="middle" font-family="Helvetica,sans-serif" font-size="11" /
    s/^<\/svg>/<\/g>&/'
}

drawExamples | dot | gvpack -g -m30 -array_ut7 | neato -n2 -Tsvg | compact >traits.svg
