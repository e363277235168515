package nn

// arena hands out pieces of its chunks. It grows by adding one, so that a large
// pass leaves no outgrown memory for the collector.
type arena[T any] struct {
	chunks [][]T
	size   int // of all chunks
	position
}

type position struct{ chunk, used int }

func (a *arena[T]) take(n int) []T {
	for ; a.chunk < len(a.chunks); a.position = (position{a.chunk + 1, 0}) {
		if chunk := a.chunks[a.chunk]; a.used+n <= len(chunk) {
			a.used += n
			return chunk[a.used-n : a.used : a.used]
		}
	}
	// Room for twice n keeps the chunks few while passes grow; memory that is never touched costs nothing.
	a.chunks = append(a.chunks, make([]T, max(a.size/4, 2*n, 1024)))
	a.size += len(a.chunks[a.chunk])
	return a.take(n)
}

// wipe goes back to a position, and clears what was handed out since.
func (a *arena[T]) wipe(to position) {
	for ; a.chunk > to.chunk; a.position = (position{a.chunk - 1, len(a.chunks[a.chunk-1])}) {
		clear(a.chunks[a.chunk][:a.used])
	}
	if a.used > to.used {
		clear(a.chunks[a.chunk][to.used:a.used])
	}
	a.position = to
}
