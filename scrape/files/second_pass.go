package files

import (
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/files/internal/collect"
)

// planSecondPass returns a pass that also keeps the tracks that the streaming artist filter removed although a credit
// elsewhere in the input matches them, or nil if there are none. corpus is the result of the first pass.
func (a *assembler) planSecondPass(corpus *scrape.Corpus, options Options) *collect.Pass {
	if a.pass.Artists == nil || !a.pass.Artists.HasRenamedArtist() && !a.mayLackGuestCredits() {
		return nil
	}
	pass := options.newPass()
	pass.Artists, pass.ExtraTrackIDs = a.pass.Artists.NewSecondPassFilter(), map[string]bool{}
	for i := range corpus.Tracks {
		if id := corpus.Tracks[i].ID; scrape.IsGlobalID(id) {
			pass.ExtraTrackIDs[id] = true
		}
	}
	return pass
}

// mayLackGuestCredits reports whether a format that lists only a track's first artist may have lost a track that
// another format credits to a kept artist.
func (a *assembler) mayLackGuestCredits() bool {
	for format := range a.formatsWithJointCredits {
		for otherFormat := range a.formatsWithRemovedTracks {
			if format != otherFormat {
				return true
			}
		}
	}
	return false
}
