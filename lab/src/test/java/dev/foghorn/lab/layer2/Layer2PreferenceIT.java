package dev.foghorn.lab.layer2;

import dev.foghorn.lab.cluster.Node;
import dev.foghorn.lab.cluster.Service;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class Layer2PreferenceIT extends Layer2Scenario {
    private static final String PREFER_THE_EDGE =
            "preferredNodeSelectors: [{weight: 50, preference: {matchLabels: {role: edge}}}]";

    @BeforeEach
    void createThePool() {
        lab.lanPool();
    }

    @Test
    void aLabelDrawsTheAddressWhichThenStaysUntilAnotherNodeIsPreferred() {
        lab.advertise("lan", PREFER_THE_EDGE);
        Service web = web().expose();
        assertServedBy(first, web);

        third.label("role", "edge");
        assertServedBy(third, web);

        third.unlabel("role");
        assertStaysWith(third, web);

        second.label("role", "edge");
        assertServedBy(second, web);
    }

    @Test
    void aPreferredNodeTakesItsAddressBackAfterAnExclusion() {
        lab.advertise("lan", prefer(third, 50));
        Service web = web().expose();
        assertServedBy(third, web);

        third.label(EXCLUDE_LABEL, "");
        assertServedBy(first, web);

        third.unlabel(EXCLUDE_LABEL);
        assertServedBy(third, web);
    }

    @Test
    void editingThePreferenceMovesTheAddress() {
        lab.advertise("lan", prefer(third, 50));
        Service web = web().expose();
        assertServedBy(third, web);

        lab.advertise("lan", prefer(second, 50));
        assertServedBy(second, web);
    }

    @Test
    void aPreferenceDoesNotOverrideTheNodeSelectors() {
        lab.advertise("lan", "{nodeSelectors: [%s], %s}".formatted(only(second), prefer(third, 100)));

        assertServedBy(second, web().expose());
    }

    @Test
    void aPreferenceCountsOnlyForTheNodesOfItsOwnAdvertisement() {
        lab.advertise("one", "{nodeSelectors: [%s], %s}".formatted(only(first), prefer(second, 100)));
        lab.advertise("another", "{nodeSelectors: [%s], %s}".formatted(only(second, third), prefer(third, 10)));

        assertServedBy(third, web().expose());
    }

    @Test
    void weightsAddUpAcrossAdvertisements() {
        lab.advertise("heaviest", prefer(second, 50));
        lab.advertise("light", prefer(third, 30));
        lab.advertise("light-too", prefer(third, 30));

        assertServedBy(third, web().expose());
    }

    @Test
    void aPreferenceCountsOnlyForTheServicesOfItsOwnAdvertisement() {
        lab.advertise("public", "{serviceSelectors: [{matchLabels: {zone: public}}], %s}".formatted(prefer(third, 90)));
        lab.advertise("all", prefer(second, 10));

        Service web = web().label("zone", "public").expose();
        Service wiki = lab.service("wiki").expose();

        assertServedBy(third, web);
        assertServedBy(second, wiki);
    }

    private static String prefer(Node node, int weight) {
        return "preferredNodeSelectors: [{weight: %d, preference: %s}]".formatted(weight, only(node));
    }
}
