package monitor

import "github.com/purlin-iac/purlin/internal/goal"

// setNaming gives a managed resource's goal the stack's rule for automatic names.
func (r *run) setNaming(g *goal.Goal) error {
	namings, err := r.namings()
	g.Naming = namings.For(g.URN.Type())
	// A plugin cannot say that the successor needs the old object's name, so this is decided ahead, as Pulumi does.
	g.DeleteBeforeReplace = g.DeleteBeforeReplace || g.Naming.Repeats()
	return err
}
