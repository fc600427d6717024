package provider

// DeleteWarningKey is where in Private a provider leaves what a plan that deletes
// the object must say, since no provider is asked about a delete.
const DeleteWarningKey = "deleteWarning"

// DeleteWarnings returns what to show with the step that deletes the object.
func (o Object) DeleteWarnings() []string {
	if text := o.Private[DeleteWarningKey].Text(); text != "" {
		return []string{text}
	}
	return nil
}
