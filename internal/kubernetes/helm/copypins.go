package helm

import (
	"fmt"
	"path"
	"strings"
)

// CopyPins gives the project in one folder another's pins of a chart, which is known by
// its name and version. A pin that it has for the same request stays, with a warning if that differs.
func CopyPins(from, to, name, version string) (warnings []string, err error) {
	theirs, err := readPins(from)
	if err != nil {
		return nil, err
	}
	ours, err := readPins(to)
	if err != nil {
		return nil, err
	}
	before := len(ours.Charts)
	for _, wanted := range theirs.Charts {
		// An address ends in the name, or in an archive such as NAME-1.2.0.tgz.
		if wanted.Version != version || !strings.HasPrefix(path.Base(wanted.Chart), name) {
			continue
		}
		present, found := ours.find(Source{Chart: wanted.Chart, Version: wanted.Requested})
		if !found {
			ours.Charts = append(ours.Charts, wanted)
		} else if present != wanted {
			warnings = append(warnings, fmt.Sprintf("the chart %s was installed at %s, and its new project keeps another pin, of %s, in %s",
				wanted.Chart, wanted.Version, present.Version, pinFile))
		}
	}
	if len(ours.Charts) == before {
		return warnings, nil
	}
	return warnings, ours.write(to)
}
