package terraform

import (
	"fmt"
	"strings"

	"github.com/purlin-iac/purlin/internal/value"
)

// keyed names one instance of a block: logs["eu"] is logs-eu, and node[0] is node-0.
func keyed(name string, key value.Value) string {
	switch key.Kind() {
	case value.KindNull:
		return name
	case value.KindString:
		return name + "-" + key.Text()
	}
	return name + "-" + string(key.JSON())
}

// moduleNames keeps apart the instances of modules whose names would be alike, as those of a["b"] and a-b are.
type moduleNames struct {
	byAddress map[string]string
	taken     map[string]bool // the parent's address, and the name
}

func newModuleNames() *moduleNames {
	return &moduleNames{byAddress: map[string]string{}, taken: map[string]bool{}}
}

func (m *moduleNames) of(module []ModuleCall) (names []string) {
	parent := ""
	for depth, call := range module {
		address := moduleAddress(module[:depth+1])
		if m.byAddress[address] == "" {
			name := keyed(call.Name, call.Key)
			for n := 2; m.taken[parent+name]; n++ {
				name = fmt.Sprintf("%s-%d", keyed(call.Name, call.Key), n)
			}
			m.byAddress[address], m.taken[parent+name] = name, true
		}
		names, parent = append(names, m.byAddress[address]), address
	}
	return names
}

func (p Provider) isDefault() bool { return p.Alias == "" && p.Module == "" }

// label is what --set calls a provider block: postgresql, postgresql.reports or module.db.postgresql.
func (p Provider) label() string {
	label := p.Name
	if p.Module != "" {
		label = p.Module + "." + label
	}
	if p.Alias != "" {
		label += "." + strings.NewReplacer(`["`, ".", `"]`, "").Replace(p.Alias)
	}
	return label
}

// fullSource is how the user names a provider: with its host, unless that is a public registry.
func (p Provider) fullSource() string {
	if p.isPublic() {
		return p.Source()
	}
	return p.Host + "/" + p.Source()
}
