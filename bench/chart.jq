# A bar for each ratio, from 1 on a logarithmic axis, under a heading for each run.

def pitch: 20;
def top: 56;
def axis_left: 400;
def axis_width: 380;
def width: 840;

def tenths: . * 10 | round / 10;
def figure: if . >= 10 then tenths else . * 100 | round / 100 end;

def text($x; $y; $style):
  "<text x=\"\($x | tenths)\" y=\"\($y)\" \($style)>\(@html)</text>";

# What follows the name of a ratio to a peer's best setting.
def setting:
  if . then " (\(.setting | sub("^[^ ]* "; ""))\(if .lag then ", lag \(.lag)" else "" end))" else "" end;

# The lines of the chart: {heading} or {name, ratio}.
def lines:
  [.[].runs[]
   | .best as $best
   | [.ratios | to_entries[] | select(.key | test($pattern))
      | {name: (.key + ($best[.key] | setting)), ratio: .value}] as $bars
   | select($bars != [])
   | {heading: "\(.problem) on \(.device)"}, $bars[]];

lines
| if . == [] then error("no ratio's name matches '\($pattern)'") else . end
| ([0, (.[].ratio // empty | log2 | floor)] | min) as $least
| ([1, (.[].ratio // empty | log2 | ceil)] | max) as $most
| (top + pitch * length + 8) as $height
| def place: axis_left + axis_width * (log2 - $least) / ($most - $least);

  def grid_line:
    place as $x
    | "<path d=\"M\($x | tenths) \(top - 6)V\($height - 6)\" stroke=\"\(if . == 1 then "#444" else "#ddd" end)\"/>",
      ("\(figure)×" | text($x; top - 12; "text-anchor=\"middle\""));

  def bar($y):
    ([(.ratio, 1) | place] | sort) as [$from, $to]
    | (.name | text(24; $y; "")),
      "<path d=\"M\($from | tenths) \($y - 4)H\($to | tenths)\" stroke-width=\"13\" stroke=\"\(if .ratio >= 1 then "#2b6cb0" else "#c05621" end)\"/>",
      ("\(.ratio | figure)×" | text($to + 5; $y; ""));

  "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"\(width)\" height=\"\($height)\" font-family=\"sans-serif\" font-size=\"12\">",
  "<rect width=\"100%\" height=\"100%\" fill=\"white\"/>",
  ("The other's cost over rapamg's: more than 1× is a win" | text(12; 20; "font-size=\"14\"")),
  (range($least; $most + 1) | exp2 | grid_line),
  (to_entries[]
   | (top + pitch * .key + 14) as $y
   | .value
   | if .heading then .heading | text(12; $y; "font-weight=\"bold\"") else bar($y) end),
  "</svg>"
