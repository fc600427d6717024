package deploymentmanager

import (
	"context"
	"errors"
	"fmt"

	"github.com/purlin-iac/purlin/internal/adopt"
	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/urn"
)

// source is the adopt.Source of a deployment whose members have been read.
type source struct {
	members []*member
	program *programWriter

	stackIsEmpty bool
}

// Records returns the members that the stack lacks as imports, since the user may edit their code.
func (s *source) Records(_ context.Context, draft *adopt.Draft) ([]adopt.Import, error) {
	stored := draft.State()
	if err := adopt.CheckSettled(stored); err != nil {
		return nil, err
	}
	s.stackIsEmpty = len(stored.Records) == 0
	nameMembers(s.members, s.program.deployment, stored)
	var imports []adopt.Import
	for _, m := range s.members {
		if !m.managed && !m.duplicate {
			imports = append(imports, adopt.Import{URN: m.urn, ID: m.id, IfUndeclared: s.undeclared(m)})
		}
	}
	return imports, nil
}

func (s *source) undeclared(m *member) error {
	return &diag.Error{
		Resource: m.urn,
		Cause:    errors.New("the deployment has it, and the program does not declare it"),
		Next: fmt.Sprintf("get its code from `purlin import %s %q %s`, or delete %s to have that written again",
			m.token, m.urn.Name(), m.id, fileName(s.program.deployment)),
	}
}

func (s *source) WriteCode(ctx context.Context) error {
	return s.program.write(ctx, s.members, s.stackIsEmpty)
}

// Undo keeps the code and its settings: the user mends them, and runs the command again.
func (*source) Undo(context.Context) error { return nil }

// nameMembers notes which members the stack has, and renames the others where they would
// clash: "logs" of the deployment "web" becomes "web-logs".
func nameMembers(members []*member, deployment string, stored *state.Snapshot) {
	owners, taken := owners(stored), stored.Current()
	named := map[string]urn.URN{} // by identity
	for _, m := range members {
		identity := m.object.Identity
		if owner, managed := owners[identity]; managed {
			m.urn, m.managed = owner, true
		}
		for !m.managed && taken[m.urn] != nil {
			m.urn = urn.New(m.urn.Stack(), m.urn.Project(), "", m.token, deployment+"-"+m.urn.Name())
		}
		if earlier, ok := named[identity]; ok {
			m.urn, m.duplicate = earlier, true
		}
		named[identity] = m.urn
	}
}
