package servicetest

import (
	"time"

	"github.com/playmine/playmine/scrape"
)

var userObject = object{"id": Listener, "display_name": Listener, "name": Listener}

func (s *Spotify) renderArtist(a scrape.Artist) any {
	artist := object{"id": a.ID, "name": a.Name, "type": "artist", "genres": s.Genres[a.ID]}
	if s.Mode != OwnerOnly {
		artist["popularity"] = a.Popularity
	}
	return artist
}

func (s *Spotify) renderPlaylist(p *Playlist) any {
	if p == nil {
		return nil
	}
	return object{
		"id": p.SpotifyID(), "name": p.Name, "snapshot_id": p.getSnapshot(), "owner": userObject,
		"description": "By " + Listener, s.getListName(): object{"total": len(p.Entries)},
	}
}

func (s *Spotify) renderEntry(e Entry) any {
	entry := object{"added_at": nil, "added_by": userObject, "is_local": e.Local}
	if e.AddedAt != 0 {
		entry["added_at"] = time.Unix(int64(e.AddedAt), 0).UTC().Format(time.RFC3339)
	}
	if s.Mode != Old {
		entry["item"] = s.renderItem(e)
	}
	if s.Mode != OwnerOnly {
		entry["track"] = s.renderItem(e)
	}
	return entry
}

func (s *Spotify) renderCredits(artistNames, ids []string) []any {
	credits := []any{}
	for i, id := range s.getArtistIDs(artistNames, ids) {
		credits = append(credits, object{"id": id, "name": artistNames[i]})
	}
	return credits
}

func (s *Spotify) renderItem(e Entry) any {
	switch e.Type {
	case Null.Type:
		return nil
	case Episode.Type, Audiobook.Type:
		return object{"type": e.Type, "id": "talk000000000000000001", "name": "Talk", "episode": e.Type == Episode.Type}
	}
	album := object{
		"id": getAlbumID(&e.Track), "name": e.Album, "album_type": getAlbumType(&e.Track),
		"release_date": e.ReleaseDate, "artists": s.renderCredits(e.AlbumArtists, e.AlbumArtistIDs),
	}
	item := object{
		"type": "track", "track": true, "episode": false, "is_local": e.Local, "id": e.ID, "name": e.Title,
		"duration_ms": e.DurationMS, "artists": s.renderCredits(e.Artists, e.ArtistIDs), "album": album,
		"external_ids": object{"isrc": e.ISRC},
	}
	if e.Local {
		item["id"], item["external_ids"] = nil, object{}
		album["id"], album["release_date"], album["album_type"] = nil, nil, nil
		item["artists"] = s.renderCredits(e.Artists, make([]string, len(e.Artists)))
	}
	return item
}
