package sliceutil

// Generate returns compute(0), compute(1), …, compute(count-1).
func Generate[T any](count int, compute func(index int) T) []T {
	items := make([]T, count)
	for i := range items {
		items[i] = compute(i)
	}
	return items
}

// Map returns transform(item) for each of items.
func Map[T, U any](items []T, transform func(T) U) []U {
	return Generate(len(items), func(i int) U { return transform(items[i]) })
}

// Filter returns a new slice with the items that satisfy predicate.
func Filter[T any](items []T, predicate func(T) bool) []T {
	var selected []T
	for _, item := range items {
		if predicate(item) {
			selected = append(selected, item)
		}
	}
	return selected
}

// Take returns the first count items, or all if there are fewer. Appending to the result does not modify items.
func Take[T any](items []T, count int) []T {
	count = min(count, len(items))
	return items[:count:count]
}
