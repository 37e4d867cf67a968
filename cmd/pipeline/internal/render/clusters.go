package render

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/playmine/playmine/analysis"
	"github.com/playmine/playmine/cluster"
	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/internal/textformat"
	"github.com/playmine/playmine/reports"
)

const (
	// The adjusted Rand indexes from which agreement is described as close and as partial.
	minCloseAgreement, minPartialAgreement = 0.6, 0.2
	// minStability is the stability below which a warning is given.
	minStability = 0.5
)

func (r *renderer) renderClusters() Section {
	section := Section{Omissions: r.listClusterOmissions()}
	clusterings := r.result.Clusterings
	if leading := clusterings.Leading(); leading != nil {
		experimentTable := r.buildExperimentTable()
		section.Tables = []*reports.Table{
			r.buildClusterTable(), r.buildClusterSummaryTable(), experimentTable, r.buildAlbumSpreadTable(),
		}
		section.SummaryTables = []*reports.Table{r.buildTopClusterTable(leading)}
		section.Findings = slices.Concat(
			r.listClusterFindings(leading), r.listHeldOutFindings(leading), r.listAlbumFindings(leading),
			r.listLyricsFindings(leading))
		if leading.Name == analysis.CooccurrenceExperiment {
			section.Warnings = listCommunityWarnings(leading)
		}
		if kMeans := clusterings.Find(analysis.PlaylistExperiment); kMeans != nil {
			r.addArticleSentences(&section, experimentTable, nil, r.listKMeansWarnings(kMeans))
		}
		if clusterings.Components != nil {
			r.addKMeansOmissions(&section, experimentTable)
		}
		for i := range leading.Clusters {
			c := &leading.Clusters[i]
			section.Playlists = append(section.Playlists, r.buildPlaylist(
				fmt.Sprintf("cluster-%d", i+1),
				FormatClusterName(r.songs, c),
				sliceutil.SelectByIndex(leading.Rows, c.Points),
			))
		}
	}
	if clusterings.IsAutoK {
		section.Tables = append(section.Tables, buildKScoreTable(clusterings))
	}
	if clusterings.Components != nil {
		pcaTable, componentCount := r.buildPCATable(), len(clusterings.Components.Explained)
		section.Tables = append(section.Tables, pcaTable, buildVarianceTable(clusterings.Components))
		if componentCount < analysis.ReducedColumnCount {
			r.addArticleOmission(&section, pcaTable, "The songs differ in only "+
				textformat.FormatCount(componentCount, "direction")+", so pca.csv has empty columns.")
		}
	}
	return section
}

// addKMeansOmissions adds the omissions that concern only the k-means rows of experimentTable.
func (r *renderer) addKMeansOmissions(section *Section, experimentTable *reports.Table) {
	c, options := r.result.Clusterings, r.result.Options
	if c.IsAutoK && options.K > 0 {
		omission := textformat.Sprintf("The songs have %s, too few for %s, so k-means used --k auto, which chose %d.",
			textformat.FormatCount(c.DistinctSongCount, "distinct TF-IDF row"),
			textformat.FormatCount(options.K, "cluster"), c.K)
		if options.CommunityCount > 0 { // The user set the number of clusters.
			section.Omissions = append(section.Omissions, omission)
		} else {
			r.addArticleOmission(section, experimentTable, omission)
		}
	}
	if r.songs.Len() > cluster.SilhouetteSampleSize {
		r.addArticleOmission(section, experimentTable, textformat.Sprintf(
			"The silhouette is estimated from a sample of %d songs.", cluster.SilhouetteSampleSize))
	}
}

func (r *renderer) listClusterOmissions() (omissions []string) {
	c, options := r.result.Clusterings, r.result.Options
	if c.Find(analysis.FeaturesExperiment) != nil {
		return []string{"The songs do not differ in their playlists, so they are clustered by audio features alone."}
	}
	if c.Components == nil {
		return []string{
			"The songs do not differ in their playlists, so there are no clusters, components or paths. Add playlists.",
		}
	}
	addOmission := func(applies bool, format string, args ...any) {
		if applies {
			omissions = append(omissions, textformat.Sprintf(format, args...))
		}
	}
	addOmission(options.LyricsVectors != nil && c.LyricsSongCount < r.songs.Len(),
		"%s without lyrics: left out of the lyrics experiment.",
		textformat.FormatCount(r.songs.Len()-c.LyricsSongCount, "song"))
	for _, skipped := range c.Skipped {
		omissions = append(omissions, fmt.Sprintf("The %s experiment has only %s, too few for %s: ask for --k %d.",
			skipped.Name, textformat.FormatCount(skipped.DistinctSongCount, "distinct song"),
			textformat.FormatCount(c.K, "cluster"), skipped.DistinctSongCount))
	}
	addOmission(c.ResampleCount > 0 && c.ResampleCount < options.Resamples,
		"The corpus is large, so k-means stability and confidence are estimated from %d resamples, not %d.",
		c.ResampleCount, options.Resamples)
	addOmission(c.IsWarmStarted && c.ResampleCount > 0,
		"Each k-means resample starts from the reported clusters, which raises stability; --method article restarts.")
	addOmission(c.IsWardApproximate,
		"Agglomeration is approximate above %d playlists, and its correlations above %d; --method article is exact.",
		analysis.MaxExactWardPlaylists, analysis.MaxExactCorrelationPlaylists)
	addOmission(c.AgglomerationResampleCount > 0 && c.AgglomerationResampleCount < c.ResampleCount,
		"The playlists are many, so the stability of agglomeration is estimated from %d resamples, not %d.",
		c.AgglomerationResampleCount, c.ResampleCount)
	return omissions
}

// describeAgreement returns the phrase for the adjusted Rand index agreement.
func describeAgreement(agreement float64, closePhrase, partialPhrase, weakPhrase string) string {
	switch {
	case agreement >= minCloseAgreement:
		return closePhrase
	case agreement >= minPartialAgreement:
		return partialPhrase
	}
	return weakPhrase
}

func (r *renderer) listClusterFindings(e *analysis.Experiment) []string {
	songs := textformat.FormatCount(len(e.Rows), "song")
	if len(e.Clusters) < 2 {
		if e.Name == analysis.CooccurrenceExperiment && r.result.Options.CommunityCount == 0 {
			return []string{"The " + songs + " form one group: no division of them replicates across these playlists."}
		}
		return nil
	}
	finding := textformat.Sprintf("The %s fall into %d groups", songs, len(e.Clusters))
	switch {
	case e.Name == analysis.FeaturesExperiment:
		finding += " by sound"
	case !math.IsNaN(e.AlbumAgreement) && !r.songs.HasAllArtists() && !r.result.Albums.IsMostlyOneAlbum():
		finding += " that " + describeAgreement(e.AlbumAgreement,
			"follow the albums closely", "partly follow the albums", "have little to do with the albums")
	}
	largest := &e.Clusters[0]
	finding += textformat.Sprintf(". The largest, with %d, gathers around %s",
		len(largest.Points), textformat.FormatList(sliceutil.Map(largest.RepresentativeRows, r.formatRow)))
	if usage := formatUsage(largest.Usage); usage != "" {
		finding += ", " + usage
	}
	return []string{finding + "."}
}

// listHeldOutFindings gives the held-out modularity of leading and of the article's k-means clusters.
func (r *renderer) listHeldOutFindings(leading *analysis.Experiment) []string {
	if len(leading.Clusters) < 2 || math.IsNaN(leading.HeldOutModularity) {
		return nil
	}
	finding := fmt.Sprintf("On held-out playlists these groups have a modularity of %.2f, where 0 is chance",
		leading.HeldOutModularity)
	kMeans := r.result.Clusterings.Find(analysis.PlaylistExperiment)
	if kMeans != nil && kMeans != leading && !math.IsNaN(kMeans.HeldOutModularity) {
		finding += fmt.Sprintf("; the article's k-means groups have %.2f", kMeans.HeldOutModularity)
	}
	return []string{strings.ReplaceAll(finding, "-0.00", "0.00") + "."}
}

// listAlbumFindings names the most cohesive album and the one that spans the most clusters.
func (r *renderer) listAlbumFindings(e *analysis.Experiment) []string {
	if r.songs.HasAllArtists() || len(e.Clusters) < 2 || e.HasMajorityCluster() {
		return nil
	}
	albums, ranking := r.result.Albums.Albums, r.result.Albums.RankByCohesion(e)
	if len(ranking) < 2 {
		return nil
	}
	cohesive := ranking[0]
	if !r.isArticleMethod() && 4*cohesive.MaxSongCount < 3*cohesive.SongCount {
		return nil
	}
	slices.Reverse(ranking)
	scattered := slices.MaxFunc(ranking,
		func(x, y analysis.AlbumCohesion) int { return x.ClusterCount - y.ClusterCount })
	finding := textformat.Sprintf("Of the albums, %s stays together best: %d of its %d songs share a group.",
		textformat.Quote(albums[cohesive.Album].Name), cohesive.MaxSongCount, cohesive.SongCount)
	if scattered != cohesive && scattered.ClusterCount > 2 {
		finding += textformat.Sprintf(" %s is the most scattered, over %d groups.",
			textformat.Quote(albums[scattered.Album].Name), scattered.ClusterCount)
	}
	return []string{finding}
}

func (r *renderer) listLyricsFindings(leading *analysis.Experiment) []string {
	lyrics := r.result.Clusterings.Find(analysis.LyricsExperiment)
	if lyrics == nil {
		return nil
	}
	agreement := leading.ComputeAgreement(lyrics)
	return []string{
		textformat.Sprintf(
			"Groups made from the lyrics of %s %s with the listeners' groups: %.2f, "+
				"where 1 is the same groups and 0 is chance.",
			textformat.FormatCount(len(lyrics.Rows), "song"),
			describeAgreement(agreement, "agree closely", "partly agree", "hardly agree"),
			agreement,
		),
	}
}

func listStabilityWarnings(e *analysis.Experiment, subject string) []string {
	if !(e.Stability < minStability) {
		return nil
	}
	return []string{textformat.Sprintf("The %s are unstable: their stability is %.2f, where 1 means that resampled "+
		"playlists give the same groups. Trust the songs of high confidence.", subject, e.Stability)}
}

// minHeldOutModularity is the held-out modularity below which clusters get a warning.
const minHeldOutModularity = 0.03

// listCommunityWarnings returns the warnings about the cooccurrence experiment.
func listCommunityWarnings(e *analysis.Experiment) []string {
	if len(e.Clusters) < 2 {
		return nil
	}
	warnings := listStabilityWarnings(e, "groups")
	if e.HeldOutModularity < minHeldOutModularity {
		warnings = append(warnings, "The groups are barely better than chance on held-out playlists: "+
			"listeners mix these songs freely, or there are too few playlists.")
	}
	count := len(sliceutil.FindIndexes(len(e.Rows), func(point int) bool { return !e.HasEvidence[point] }))
	if 2*count > len(e.Rows) {
		warnings = append(
			warnings,
			textformat.Sprintf("%d of the %d songs are in too few playlists to be sure of their "+
				"group: their evidence is marked low.", count, len(e.Rows)),
		)
	}
	return warnings
}

// listKMeansWarnings returns the warnings about the playlist experiment, and about any majority cluster.
func (r *renderer) listKMeansWarnings(e *analysis.Experiment) []string {
	warnings := listStabilityWarnings(e, "k-means groups")
	dominated := sliceutil.FindIndexes(len(e.Clusters), func(i int) bool { return e.Clusters[i].DominantPlaylist >= 0 })
	if len(dominated) > 0 {
		playlist := r.matrix.Playlist(e.Clusters[dominated[0]].DominantPlaylist)
		warning := textformat.Sprintf("One playlist, %s, decides k-means cluster %d. %s",
			formatPlaylist(playlist), dominated[0]+1, formatExclusionHint(playlist))
		if len(dominated) > 1 {
			warning += textformat.Sprintf(
				" In all, %d of the %d clusters rest on one playlist each.", len(dominated), len(e.Clusters))
		}
		warnings = append(warnings, warning)
	}
	unbalanced := sliceutil.Filter(r.result.Clusterings.Experiments, func(e *analysis.Experiment) bool {
		return e.Name != analysis.CooccurrenceExperiment && e.HasMajorityCluster()
	})
	if len(unbalanced) > 0 {
		shares := sliceutil.Map(unbalanced, func(e *analysis.Experiment) string {
			return e.Name + " (" + textformat.FormatPercent(
				float64(len(e.Clusters[0].Points))/float64(len(e.Rows))) + ")"
		})
		warnings = append(warnings, textformat.Sprintf("One cluster holds most of the songs in %s: %s.",
			textformat.FormatCount(len(unbalanced), "experiment"), textformat.FormatList(shares)))
	}
	return warnings
}

// formatClusterWarning returns the reasons to doubt cluster label of e, or "".
func (r *renderer) formatClusterWarning(e *analysis.Experiment, label int) string {
	var reasons []string
	if label == 0 && e.HasMajorityCluster() {
		reasons = append(reasons, "It holds most of the songs.")
	}
	if e.LacksEvidence(label) {
		reasons = append(reasons, "Each of its songs is in too few playlists.")
	}
	if column := e.Clusters[label].DominantPlaylist; column >= 0 {
		reasons = append(reasons, "One playlist, "+formatPlaylist(r.matrix.Playlist(column))+", decides it.")
	}
	return strings.Join(reasons, " ")
}
