// Package kills kills Purlin and OpenTofu at the same moments of the same creates, and counts what each then loses.
package kills
