package goal

// ChartRelease is the type of a Managed goal that stands for a Helm chart, and says what to render.
// The chart's objects are its siblings.
const ChartRelease = "kubernetes:helm:Release"

// Expansion is the type of a lookup whose ID is the URN of a ChartRelease. The answer describes what the
// program must declare beside it. It is empty until the engine has had the goal, and the goal then fails: the
// engine runs the program again, or leaves the chart for a further round.
const Expansion = "pulumi:purlin:Expansion"
