package dev.foghorn.core.config;

import dev.foghorn.core.bgp.Community;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A Community object: names for communities. */
public record CommunitySpec(Metadata metadata, List<Alias> aliases) implements ConfigObject {
    static final String FORMS = "a:b with numbers up to 65535, or large:a:b:c with numbers up to 4294967295";

    public record Alias(String name, String value) {}

    /** Adds the sound aliases to those of older objects. A faulty one is left out alone. */
    void addTo(Map<String, Community> known, Findings findings) {
        for (int i = 0; i < aliases.size(); i++) {
            String field = Findings.element("spec.communities", i);
            Alias alias = aliases.get(i);
            Optional<Community> value = Community.parse(alias.value());
            if (value.isEmpty()) {
                findings.error(field + ".value", "is " + Problem.quote(alias.value()), "Write " + FORMS);
            } else if (known.putIfAbsent(alias.name(), value.get()) != null) {
                findings.error(
                        field + ".name",
                        "is " + Problem.quote(alias.name()) + ", which is defined already",
                        "Rename one of them: all Community objects share one set of names");
            }
        }
    }
}
