# The manuals, examples, prompts and translations here are model-written. Have a native speaker check them.
format: 1
name: nli3
title: Natural language inference, three labels
question: If the premise is true, the hypothesis is…
question_translations:
  sk: Ak je premisa pravdivá, hypotéza je…
  it: Se la premessa è vera, l’ipotesi è…
votes: 3
scale: nominal
rule: majority

fields:
  - name: premise
    title: Premise
    translations: {sk: Premisa, it: Premessa}
    aliases: [sentence1, sent1, text1, text_a, sentence_a, premisa, predpoklad, veta1, premessa, frase1]
  - name: hypothesis
    title: Hypothesis
    translations: {sk: Hypotéza, it: Ipotesi}
    aliases: [sentence2, sent2, text2, text_b, sentence_b, hypotéza, veta2, ipotesi, frase2]

labels:
  - name: Entailment
    key: 1
    explanation: "true"
    aliases: [e, entails, entailed]
    translations:
      sk: {name: Vyplývanie, explanation: pravdivá}
      it: {name: Implicazione, explanation: vera}
  - name: Neutral
    key: 2
    explanation: impossible to decide
    aliases: [n, neutrálny, neutrálna, neutrale]
    translations:
      sk: {name: Neutrálne, explanation: neistá}
      it: {name: Neutro, explanation: impossibile da decidere}
  - name: Contradiction
    key: 3
    explanation: "false"
    aliases: [c, contradicts, kontradikcia, protirečenie]
    translations:
      sk: {name: Rozpor, explanation: nepravdivá}
      it: {name: Contraddizione, explanation: falsa}

export:
  Source: source
  Premise: premise
  Hypothesis: hypothesis
  Label: label
  Gold: gold

prompts:
  nli-en:
    language: en
    description: "Given the premise, say whether the hypothesis is true, false or uncertain.\n\n"
    template: "Premise: {{premise}}\nHypothesis: {{hypothesis}}\nThe hypothesis is"
    choices: {Entailment: "true", Neutral: uncertain, Contradiction: "false"}
  nli-sk:
    language: sk
    description: "Na základe premisy urči, či je hypotéza pravdivá, nepravdivá alebo neistá.\n\n"
    template: "Premisa: {{premise}}\nHypotéza: {{hypothesis}}\nHypotéza je"
    choices: {Entailment: pravdivá, Neutral: neistá, Contradiction: nepravdivá}
    rule: per-character

manual:
  en:
    text: |
      You will see two sentences, a **premise** and a **hypothesis**. Suppose that the premise is true, and say what that makes the hypothesis.

      ## How to decide

      1. Must it be true? Then it is **Entailment**.
      2. Must it be false? Then it is **Contradiction**.
      3. If it could be either, it is **Neutral**.

      ## Good to know

      - Both sentences describe the same situation: "a woman" in one is "the woman" in the other.
      - Use what everybody knows, such as that a poodle is a dog. Look nothing up.
      - Likely is not enough. If you can easily imagine it being false, it is not Entailment.
      - Ignore slips of spelling and grammar.
      - Work alone. Others label the same pairs, and an honest disagreement is useful.
    examples:
      - fields: {premise: A baker is taking six loaves out of the oven., hypothesis: Someone has baked bread.}
        label: Entailment
        reason: Loaves are bread, and they have been in the oven.
      - fields: {premise: A baker is taking six loaves out of the oven., hypothesis: It is early in the morning.}
        label: Neutral
        reason: Bakers often work early, but the premise does not say when. Likely is not enough.
      - fields: {premise: A baker is taking six loaves out of the oven., hypothesis: The oven has been empty all day.}
        label: Contradiction
        reason: There were six loaves in it a moment ago.
      - fields: {premise: Only two of the five students passed., hypothesis: Most of the students did not pass.}
        label: Entailment
        reason: Three of five is most. Simple counting is allowed, and a "not" does not make a contradiction.
      - fields: {premise: The mayor promised to repair the school roof., hypothesis: The school roof will be repaired.}
        label: Neutral
        reason: We know of the promise, and not whether it will be kept.
  sk:
    text: |
      Uvidíte dve vety: **premisu** a **hypotézu**. Predpokladajte, že premisa je pravdivá, a určte, čo to znamená pre hypotézu.

      ## Ako sa rozhodnúť

      1. Musí byť pravdivá? Zvoľte **Vyplývanie** (Entailment).
      2. Musí byť nepravdivá? Zvoľte **Rozpor** (Contradiction).
      3. Ak môže platiť aj neplatiť, zvoľte **Neutrálne** (Neutral).

      ## Dobré vedieť

      - Obe vety opisujú tú istú situáciu: „žena“ v jednej je tá istá žena ako v druhej.
      - Používajte to, čo vie každý, napríklad že pudel je pes. Nič nevyhľadávajte.
      - Nestačí, že je to pravdepodobné. Ak si ľahko predstavíte, že hypotéza neplatí, nejde o vyplývanie.
      - Preklepy a gramatické chyby si nevšímajte.
      - Pracujte samostatne. Tie isté dvojice hodnotia aj iní a úprimný nesúhlas je užitočný.
    examples:
      - fields: {premise: Pekár vyberá z pece šesť bochníkov., hypothesis: Niekto upiekol chlieb.}
        label: Entailment
        reason: Bochníky sú chlieb a boli v peci.
      - fields: {premise: Pekár vyberá z pece šesť bochníkov., hypothesis: Je skoro ráno.}
        label: Neutral
        reason: Pekári často pracujú zavčasu, ale premisa o čase nehovorí. Nestačí, že je to pravdepodobné.
      - fields: {premise: Pekár vyberá z pece šesť bochníkov., hypothesis: Pec bola celý deň prázdna.}
        label: Contradiction
        reason: Ešte pred chvíľou v nej bolo šesť bochníkov.
      - fields: {premise: Skúšku urobili len dvaja z piatich študentov., hypothesis: Väčšina študentov skúšku neurobila.}
        label: Entailment
        reason: Traja z piatich sú väčšina. Jednoduché počítanie je dovolené a zápor ešte neznamená rozpor.
      - fields: {premise: "Starosta sľúbil, že dá opraviť strechu školy.", hypothesis: Strechu školy opravia.}
        label: Neutral
        reason: Vieme o sľube, ale nevieme, či ho starosta dodrží.
