package dev.foghorn.lab.layer2;

import dev.foghorn.lab.cluster.Service;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class Layer2SelectorsIT extends Layer2Scenario {
    @BeforeEach
    void createThePool() {
        lab.lanPool();
    }

    @Test
    void onlyTheSelectedNodeAnnounces() {
        lab.advertise("lan", "nodeSelectors: [%s]".formatted(only(third)));
        Service web = web().expose();
        assertServedBy(third, web);

        lab.advertise("lan", "nodeSelectors: [%s]".formatted(only(second)));
        assertServedBy(second, web);
    }

    @Test
    void oneMatchingNodeSelectorIsEnough() {
        lab.advertise("lan", "nodeSelectors: [%s, %s]".formatted(only(third), only(second)));
        Service web = web().expose();
        assertServedBy(second, web);

        second.label(EXCLUDE_LABEL, "");
        assertServedBy(third, web);
    }

    @Test
    void aNodeThatIsLabelledLaterBeginsToAnnounce() {
        lab.advertise("lan", "nodeSelectors: [{matchLabels: {role: edge}}]");
        Service web = web().expose();
        assertNotAnnounced(web);

        third.label("role", "edge");
        assertServedBy(third, web);
    }

    @Test
    void anAdvertisementNeedsBothThePoolAndTheServiceToMatch() {
        lab.pool("other", "10.1.2.1/32");
        lab.advertise("lan", "{ipAddressPools: [lan], serviceSelectors: [{matchLabels: {zone: public}}]}");

        Service wrongPool = lab.service("wrong-pool")
                .requesting("10.1.2.1")
                .label("zone", "public")
                .expose();
        Service wrongLabel = lab.service("wrong-label")
                .requesting("10.1.1.8")
                .label("zone", "private")
                .expose();
        Service web = web().label("zone", "public").expose();

        assertServedBy(first, web);
        assertNotAnnounced(wrongPool);
        assertNotAnnounced(wrongLabel);
    }

    @Test
    void twoAdvertisementsStillGiveOneAnnouncer() {
        lab.advertise("one", "nodeSelectors: [%s]".formatted(only(second)));
        lab.advertise("another", "nodeSelectors: [%s]".formatted(only(third)));

        assertServedBy(second, web().expose());
    }

    @Test
    void theNodeAndTheServiceMustMatchTheSameAdvertisement() {
        lab.advertise("the-service", """
                serviceSelectors: [{matchLabels: {zone: public}}]
                nodeSelectors: [{matchLabels: {role: nobody-has-it}}]
                """);
        lab.advertise("the-node", """
                serviceSelectors: [{matchLabels: {zone: private}}]
                nodeSelectors: [%s]
                """.formatted(only(second)));
        Service web = web().label("zone", "public").expose();
        assertNotAnnounced(web);

        web.patch("{\"metadata\": {\"labels\": {\"zone\": \"private\"}}}");
        assertServedBy(second, web);
    }

    @Test
    void oneMatchingServiceSelectorIsEnough() {
        lab.advertise("lan", "serviceSelectors: [{matchLabels: {team: a}}, {matchLabels: {team: b}}]");

        Service ofA = web().label("team", "a").expose();
        Service ofB = lab.service("of-b").label("team", "b").expose();
        Service ofC = lab.service("of-c").label("team", "c").expose();

        assertServedBy(first, ofA);
        assertServedBy(lab.ranking(ofB.address()).getFirst(), ofB);
        assertNotAnnounced(ofC);
    }
}
