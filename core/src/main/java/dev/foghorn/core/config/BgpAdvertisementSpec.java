package dev.foghorn.core.config;

import static dev.foghorn.core.address.Family.IPV4;
import static dev.foghorn.core.address.Family.IPV6;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.bgp.Attributes;
import dev.foghorn.core.bgp.Community;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A BGPAdvertisement as it was written. A {@code localPref} that was left out is 0. */
public record BgpAdvertisementSpec(
        Metadata metadata,
        Map<String, String> annotations,
        Scope scope,
        List<String> peers,
        long aggregationLength,
        long aggregationLengthV6,
        long localPref,
        List<String> communities)
        implements ConfigObject {
    private static final String PREPEND = "foghorn.dev/as-path-prepend";
    private static final String MED = "foghorn.dev/med";
    private static final String BANDWIDTH = "foghorn.dev/link-bandwidth-per-endpoint";
    private static final int MOST_PREPENDS = 32;
    private static final int MOST_MEGABITS = 1_000_000;
    private static final long LARGEST_METRIC = 0xFFFF_FFFFL;

    /** The result means nothing if the findings now hold an error. */
    BgpAdvertisement read(Map<String, Community> aliases, Findings findings) {
        scope.check(findings);
        findings.checkNoRepeats("spec.peers", peers);
        findings.checkNoRepeats("spec.communities", communities);
        findings.checkRange("spec.localPref", localPref, 0, LARGEST_METRIC);
        checkLength(IPV4, aggregationLength, findings);
        checkLength(IPV6, aggregationLengthV6, findings);
        var extras = new Annotations(annotations, List.of(PREPEND, MED, BANDWIDTH), findings);
        var attributes = new Attributes(
                localPref == 0 ? Attributes.USUAL_LOCAL_PREF : localPref,
                readCommunities(aliases, findings),
                (int) extras.number(PREPEND, 0, MOST_PREPENDS).orElse(0),
                extras.number(MED, 0, LARGEST_METRIC),
                extras.number(BANDWIDTH, 1, MOST_MEGABITS).orElse(0));
        return new BgpAdvertisement(
                metadata, scope, peers, (int) aggregationLength, (int) aggregationLengthV6, attributes);
    }

    private void checkLength(Family family, long length, Findings findings) {
        String field = BgpAdvertisement.lengthField(family);
        if (findings.checkRange(field, length, 0, family.bits())
                && length != family.bits()
                && !scope.serviceSelectors().isEmpty()) {
            findings.error(
                    field,
                    "makes an aggregate, which would cover Services that spec.serviceSelectors leaves out",
                    "Remove one of the two");
        }
    }

    private List<Community> readCommunities(Map<String, Community> aliases, Findings findings) {
        var read = new ArrayList<Community>();
        for (int i = 0; i < communities.size(); i++) {
            String field = Findings.element("spec.communities", i);
            String typed = communities.get(i);
            Optional.ofNullable(aliases.get(typed))
                    .or(() -> Community.parse(typed))
                    .ifPresentOrElse(
                            read::add,
                            () -> findings.error(
                                    field,
                                    "is " + Problem.quote(typed) + ", which is neither a community nor the name of one",
                                    "Define the name in a Community object, or write " + CommunitySpec.FORMS));
        }
        return read;
    }
}
