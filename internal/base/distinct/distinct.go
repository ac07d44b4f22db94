// Package distinct keeps short lists free of repeats, in their first order.
package distinct

import "slices"

// Append appends the items that list does not hold yet.
func Append[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
