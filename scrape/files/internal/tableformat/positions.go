package tableformat

import (
	"cmp"
	"math"
	"slices"

	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/internal/tabular"
)

// noPosition is the stated position of a row that has none. It sorts last.
const noPosition = math.MaxInt

// parsePosition returns the current row's stated position.
func (r *playlistReader) parsePosition() (int, error) {
	cell := r.tracks.getValue(positionField)
	if cell == "" {
		return noPosition, nil
	}
	position, ok := tabular.ParseCount(cell)
	if !ok {
		return 0, r.tracks.rows.Errorf("position %.40q is not a non-negative integer: correct or empty the cell", cell)
	}
	r.hasPositionZero = r.hasPositionZero || position == 0
	return position, nil
}

// isPartial reports whether the table has only some of the playlist's entries.
func (p *tablePlaylist) isPartial() bool { return p.statedLength > p.playlist.Length }

// applyPositions sets the final Length, Positions and Unordered, and sorts the entries by their stated positions.
// In a whole playlist without stated positions, or with increasing ones, an entry's position is its row's rank.
func (p *tablePlaylist) applyPositions(isExtract, isZeroBased bool) {
	playlist, isPartial := p.playlist, p.isPartial()
	playlist.Length = max(playlist.Length, p.statedLength)
	if len(playlist.Entries) == 0 {
		return
	}
	isSorted := slices.IsSorted(p.statedPositions)
	if !isSorted {
		p.sortEntries()
	}
	switch hasPositions := p.statedPositions != nil && !slices.Contains(p.statedPositions, noPosition); {
	case hasPositions && (isPartial || p.restart.isOutOfOrder):
		playlist.Positions = fitPositions(p.statedPositions, playlist.Length, isZeroBased)
	case !hasPositions && (isPartial || isExtract):
		playlist.Positions, playlist.Unordered = nil, true
	}
}

// sortEntries sorts Entries, AddedAt and statedPositions stably by stated position.
func (p *tablePlaylist) sortEntries() {
	order := sliceutil.MakeRange(len(p.statedPositions))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(p.statedPositions[a], p.statedPositions[b]) })
	p.playlist.Entries = sliceutil.SelectByIndex(p.playlist.Entries, order)
	p.statedPositions = sliceutil.SelectByIndex(p.statedPositions, order)
	if p.playlist.AddedAt != nil {
		p.playlist.AddedAt = sliceutil.SelectByIndex(p.playlist.AddedAt, order)
	}
}

// fitPositions converts sorted stated positions to strictly increasing positions in [0, length), changing as few as
// it must. Stated positions can repeat, and can count entries that are not songs. It returns nil if each position
// equals its index.
func fitPositions(statedPositions []int, length int, isZeroBased bool) []int32 {
	positions := make([]int32, len(statedPositions))
	previous := -1
	for i, stated := range statedPositions {
		if !isZeroBased {
			stated--
		}
		previous = min(max(stated, previous+1), length-len(positions)+i)
		positions[i] = int32(previous)
	}
	if previous == len(positions)-1 {
		return nil
	}
	return positions
}
