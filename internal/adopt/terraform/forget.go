package terraform

import (
	"fmt"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/adopt"
	"github.com/purlin-iac/purlin/internal/diag"
)

// Handover says how to make Terraform forget what was adopted, and no more.
type Handover struct {
	// Forget holds the addresses of the instances that the stack now manages whole.
	Forget []string `json:"forget"`
	// Commands has one line for each, for a POSIX shell.
	Commands []string `json:"commands"`
	// Removed does the same in the configuration, for the resource blocks whose instances are all in Forget.
	// RemovedLacks holds the Commands for the rest, since a removed block cannot name an instance.
	Removed      string   `json:"removed"`
	RemovedLacks []string `json:"removedLacks"`
	// Later holds the adopted instances that have a deposed object. Forgetting one would forget that too, and nobody would delete it.
	Later []string `json:"later"`
	// Stays holds the addresses of what Terraform still manages.
	Stays []string `json:"stays"`
}

// Handover sorts the state's instances, given the addresses of the found objects that the stack manages.
func (s *Survey) Handover(managed map[string]bool) Handover {
	h := Handover{Forget: []string{}, Commands: []string{}, RemovedLacks: []string{}, Later: []string{}, Stays: []string{}}
	hasDeposed, isPartial := map[string]bool{}, map[string]bool{}
	for _, old := range s.state.Deposed {
		hasDeposed[old.Address()], isPartial[old.Block()] = true, true
		h.Stays = append(h.Stays, old.deposedAddress())
	}
	var forgotten []*Instance
	for _, instance := range s.state.Instances {
		switch {
		case !s.isAdopted(instance, managed):
			h.Stays, isPartial[instance.Block()] = append(h.Stays, instance.Address()), true
		case hasDeposed[instance.Address()]:
			h.Later = append(h.Later, instance.Address())
		default:
			forgotten = append(forgotten, instance)
		}
	}
	var blocks []string
	for _, group := range groupBy(forgotten, (*Instance).Block) {
		partial := isPartial[group[0].Block()]
		if !partial {
			blocks = append(blocks, fmt.Sprintf("removed {\n  from = %s\n  lifecycle { destroy = false }\n}\n", group[0].Block()))
		}
		for _, instance := range group {
			command := s.Tool() + " state rm " + diag.ShellWord(instance.Address())
			h.Forget, h.Commands = append(h.Forget, instance.Address()), append(h.Commands, command)
			if partial {
				h.RemovedLacks = append(h.RemovedLacks, command)
			}
		}
	}
	h.Removed = strings.Join(blocks, "")
	return h
}

func (s *Survey) isAdopted(instance *Instance, managed map[string]bool) bool {
	isMissing := func(address string) bool { return !managed[address] }
	if needed, isCovered := s.covered[instance]; isCovered {
		if len(needed) == 0 { // nothing says which object covers it
			return !slices.ContainsFunc(s.Estate.Objects, func(found adopt.Found) bool { return isMissing(found.Address) })
		}
		return !slices.ContainsFunc(needed, isMissing)
	}
	return len(s.objects[instance]) > 0 && !slices.ContainsFunc(s.objects[instance], isMissing)
}

// Tool returns the command that has probably written the state.
func (s *Survey) Tool() string {
	if slices.ContainsFunc(s.state.Instances, func(i *Instance) bool { return i.Provider.Host == openTofuRegistry }) {
		return "tofu"
	}
	return "terraform"
}
