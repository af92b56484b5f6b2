# A row for each problem and a panel for each ratio, with bars from 1 on one logarithmic scale.

def pitch: 18;
def label_width: 120;
def panel_width: 210;
def axis_width: 150;
def panels_across: 4;

def tenths: . * 10 | round / 10;
def figure: if . >= 10 then tenths else . * 100 | round / 100 end;

def text($x; $y; $style):
  "<text x=\"\($x | tenths)\" y=\"\($y)\" \($style)>\(@html)</text>";

# What follows the name of a ratio to a peer's best setting.
def setting:
  if . then " (\(.setting | sub("^[^ ]* "; ""))\(if .lag then ", lag \(.lag)" else "" end))" else "" end;

def distinct: reduce .[] as $item ([]; if index([$item]) then . else . + [$item] end);

# Each is {device, names, runs}: up to panels_across of a device's ratios, and the runs that have any.
def bands:
  [.[].runs[] | .ratios |= with_entries(select(.key | test($pattern)))] as $all
  | [($all | map(.device) | distinct[]) as $device
     | ($all | map(select(.device == $device))) as $runs
     | ([$runs[].ratios | keys_unsorted[]] | distinct) as $names
     | range(0; $names | length; panels_across) as $i
     | $names[$i:$i + panels_across]
     | . as $shown
     | {$device, names: ., runs: $runs | map(select(any(.ratios[$shown[]]; .)))}];

# Its heading, the panels' names and the axis come before the rows.
def band_height: pitch * (4 + (.runs | length));

bands
| if . == [] then error("no ratio's name matches '\($pattern)'") else . end
| [.[].runs[].ratios[] | log2] as $logs
| ([0, ($logs | min | floor)] | min) as $least
| ([1, ($logs | max | ceil)] | max) as $most
| (label_width + panel_width * (map(.names | length) | max)) as $across
| def place($left): $left + axis_width * (log2 - $least) / ($most - $least);

  def grid_line($left; $top; $bottom):
    place($left) as $x
    | "<path d=\"M\($x | tenths) \($top + 4)V\($bottom)\" stroke=\"\(if . == 1 then "#444" else "#ddd" end)\"/>",
      ("\(figure)×" | text($x; $top; "text-anchor=\"middle\" font-size=\"10\""));

  def bar($name; $left; $y):
    (.ratios[$name] // empty) as $ratio
    | ([($ratio, 1) | place($left)] | sort) as [$from, $to]
    | "<path d=\"M\($from | tenths) \($y - 4)H\($to | tenths)\" stroke-width=\"12\" stroke=\"\(if $ratio >= 1 then "#2b6cb0" else "#c05621" end)\"><title>\($name + (.best[$name] | setting) | @html)</title></path>",
      ("\($ratio | figure)" | text($to + 4; $y; ""));

  def row_y($top; $row): $top + pitch * (3 + $row);

  def panel($name; $left; $top):
    row_y($top; (.runs | length) - 0.7) as $bottom
    | ($name | ltrimstr("hierarchy ") | text($left; $top + pitch; "")),
      (range($least; $most + 1) | select(. % (($most - $least) / 5 | ceil) == 0) | exp2
       | grid_line($left; $top + 2 * pitch; $bottom | round)),
      (.runs | to_entries[] | row_y($top; .key) as $y | .value | bar($name; $left; $y));

  def band($top):
    (.device | text(12; $top; "font-weight=\"bold\"")),
    (.runs | to_entries[] | row_y($top; .key) as $y
     | .value.problem | sub(".*/"; "") | rtrimstr(".petsc") | text(12; $y; "")),
    (range(.names | length) as $i | panel(.names[$i]; label_width + panel_width * $i; $top));

  "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"\([$across, 420] | max)\" height=\"\(32 + (map(band_height) | add))\" font-family=\"sans-serif\" font-size=\"12\">",
  "<rect width=\"100%\" height=\"100%\" fill=\"white\"/>",
  ("The other's cost over rapamg's: more than 1× is a win" | text(12; 20; "font-size=\"14\"")),
  (range(length) as $i | (44 + (.[:$i] | map(band_height) | add // 0)) as $top | .[$i] | band($top)),
  "</svg>"
