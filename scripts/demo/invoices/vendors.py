"""Five fictional vendors, with fictional customers."""

from dataclasses import replace
from decimal import Decimal

from scripts.demo.invoices.vendor import Customer, Vendor, Wording

_ENGLISH = Wording(
    title="INVOICE", number="Invoice no.", issued="Invoice date", due="Due date",
    order="PO number", customer="Bill to", tax_id="EIN",
    columns=("SKU", "Description", "Qty", "Unit price", "Amount"),
    subtotal="Subtotal", tax="Sales tax", total="Total", carried="Carried forward",
    steps="How to pay", paid="PAID",
)  # fmt: skip

HARBORLINE = Vendor(
    key="harborline",
    name="Harborline Office Supply Inc.",
    address=("410 Tidewater Avenue", "Tacoma, WA 98402"),
    tax_id="00-4417203",
    locale="en_US",
    currency="USD",
    money_pattern="${}",
    date_pattern="MM/dd/y",
    number_pattern="INV-{:05}",
    order_pattern="PO-{}",
    tax_rate=Decimal("8.25"),
    wording=_ENGLISH,
    customers=(
        Customer("Larkfield Dental Group", "88 Alder Court", "Boise, ID 83702"),
        Customer("Quillstone Analytics LLC", "1500 Foundry Street", "Denver, CO 80205"),
        Customer("Pinehollow Credit Union", "27 Depot Square", "Salem, OR 97301"),
    ),
    goods=(
        ("PA-1020", "Copy paper, letter, 10 reams", "46.90"),
        ("TN-0581", "Toner cartridge, black", "89.00"),
        ("CH-2210", "Mesh task chair", "189.50"),
        ("DK-3105", "Standing desk, 60 in", "429.00"),
        ("WB-0840", "Whiteboard, 48 x 36 in", "74.25"),
        ("PN-0112", "Gel pens, box of 12", "11.40"),
        ("FL-0650", "Hanging folders, box of 25", "15.75"),
        ("MA-1801", "Dual monitor arm", "118.00"),
    ),
    quantities=(1, 2, 3, 4, 6, 10, 12),
    steps=(
        "Sign in at pay.harborline.example",
        "Enter the invoice number",
        "Choose ACH transfer or card",
        "Keep the confirmation for your records",
    ),
    notes=("Thank you for your business.", "Free delivery on your next order."),
)

THISTLEWICK = Vendor(
    key="thistlewick",
    name="Thistlewick Packaging Ltd",
    address=("Unit 7, Cooperage Lane", "Leeds LS10 1ZZ"),
    tax_id="GB 000 4821 17",
    locale="en_GB",
    currency="GBP",
    money_pattern="£{}",
    date_pattern="dd/MM/y",
    number_pattern="TP/25/{:04}",
    order_pattern="ORD{}",
    tax_rate=Decimal(20),
    wording=replace(
        _ENGLISH, title="VAT Invoice", issued="Tax point", due="Payment due", order="Your order",
        customer="Invoice to", tax_id="VAT reg.", subtotal="Goods total", tax="VAT",
        columns=("Code", "Particulars", "Qty", "Each", "Net"), total="Invoice total",
        steps="Remittance",
    ),
    customers=(
        Customer("Fenmoor Preserves Ltd", "3 Maltings Yard", "Ely CB7 4ZZ"),
        Customer("Saltgate Candle Works", "19 Ropery Road", "Whitby YO21 1ZZ"),
        Customer("Owlcombe Books LLP", "52 Chantry Street", "Frome BA11 1ZZ"),
    ),
    goods=(
        ("BX305", "Double wall carton, 305 mm", "1.18"),
        ("BX457", "Double wall carton, 457 mm", "1.96"),
        ("TP048", "Paper tape, 48 mm roll", "2.45"),
        ("KR750", "Kraft paper, 750 mm roll", "21.60"),
        ("ML110", "Padded mailer, size C", "0.34"),
        ("WW010", "Wood wool, 10 kg bale", "28.50"),
        ("LB500", "Fragile labels, roll", "5.80"),
        ("PT610", "Postal tube, 610 mm", "0.92"),
    ),
    quantities=(10, 20, 25, 50, 100, 250),
    steps=(
        "Check the goods against the delivery note",
        "Do not deduct credits before they are issued",
        "Pay by BACS within 30 days",
        "Send the remittance advice to our accounts office",
    ),
    notes=("Goods remain our property until paid for.", "All our cartons are recyclable."),
)  # fmt: skip

FALKENRIED = Vendor(
    key="falkenried",
    name="Falkenried Werkzeuge GmbH",
    address=("Schleifmühlenweg 14", "42853 Remscheid"),
    tax_id="DE000518274",
    locale="de_DE",
    currency="EUR",
    money_pattern="{} €",
    date_pattern="dd.MM.y",
    number_pattern="RE-2025-{:04}",
    order_pattern="B-{}",
    tax_rate=Decimal(19),
    wording=Wording(
        title="Rechnung", number="Rechnungsnr.", issued="Rechnungsdatum", due="Fällig am",
        order="Ihre Bestellung", customer="Rechnung an", tax_id="USt-IdNr.",
        columns=("Art.-Nr.", "Bezeichnung", "Menge", "Einzelpreis", "Betrag"),
        subtotal="Gesamt netto", tax="USt.", total="Zahlbetrag", carried="Übertrag",
        steps="Zahlungshinweise", paid="BEZAHLT",
    ),
    customers=(
        Customer("Möwenbach Metallbau KG", "Am Hammerwerk 3", "58119 Hagen"),
        Customer("Tannhöfer Fahrzeugtechnik AG", "Gießereistraße 21", "70565 Stuttgart"),
        Customer("Elbgrund Anlagenbau GmbH", "Werftallee 8", "39126 Magdeburg"),
    ),
    goods=(
        *(
            (f"SB-1{size:03}", f"Spiralbohrer HSS, {size} mm", f"{2 + size}.40")
            for size in (3, 4, 5, 6, 8, 10, 12, 14)
        ),
        *(
            (f"GB-2{size:03}", f"Gewindebohrer M{size}", f"{9 + size}.85")
            for size in (4, 5, 6, 8, 10, 12, 16)
        ),
        *(
            (f"RS-3{size:03}", f"Ringschlüssel, {size} mm", f"{size - 2}.20")
            for size in (10, 13, 17, 19, 22, 24, 27)
        ),
        *(
            (f"SF-4{size:03}", f"Schaftfräser VHM, {size} mm", f"{5 * size}.50")
            for size in (6, 8, 10, 12, 16)
        ),
        ("MS-5150", "Messschieber, digital", "64.90"),
        ("DS-6200", "Drehmomentschlüssel", "148.00"),
        ("SS-7125", "Schraubstock, 125 mm", "212.00"),
    ),
    quantities=(2, 4, 5, 10, 12, 20),
    steps=(
        "Lieferung auf Vollständigkeit prüfen",
        "Rechnungsnummer als Verwendungszweck angeben",
        "Betrag ohne Abzug überweisen",
    ),
    notes=("Vielen Dank für Ihren Auftrag.", "Es gelten unsere Lieferbedingungen."),
)  # fmt: skip

BRUMELLE = Vendor(
    key="brumelle",
    name="Brumelle Luminaires SARL",
    address=("12 quai des Verriers", "44200 Nantes"),
    tax_id="FR00 000 731 905",
    locale="fr_FR",
    currency="EUR",
    money_pattern="{} €",
    date_pattern="d MMMM y",
    number_pattern="F25-{:04}",
    order_pattern="BC-{}",
    tax_rate=Decimal(20),
    wording=Wording(
        title="Facture", number="Facture n°", issued="Date d'émission", due="Échéance",
        order="Bon de commande", customer="Facturé à", tax_id="N° TVA",
        columns=("Réf.", "Désignation", "Qté", "P.U. HT", "Montant"),
        subtotal="Total HT", tax="TVA", total="Total TTC", carried="À reporter",
        steps="Règlement", paid="ACQUITTÉE",
    ),
    customers=(
        Customer("Hôtel des Sternes Bleues", "5 rue du Môle", "35400 Saint-Malo"),
        Customer("Café Mirabelline SAS", "31 place des Tilleuls", "54000 Nancy"),
        Customer("Théâtre de l'Écluse Verte", "9 allée des Forges", "49100 Angers"),
    ),
    goods=(
        ("SU-140", "Suspension en laiton", "186.00"),
        ("AP-215", "Applique en verre opalin", "94.50"),
        ("LA-330", "Lampadaire en chêne", "312.00"),
        ("AM-027", "Ampoule à filament", "8.90"),
        ("AB-410", "Abat-jour en lin écru", "42.00"),
        ("VA-505", "Variateur mural", "37.80"),
        ("RL-620", "Rail pour spots, 2 m", "58.40"),
    ),
    quantities=(1, 2, 4, 6, 8, 12),
    steps=(
        "Vérifier les articles à la réception",
        "Effectuer le virement avant l'échéance",
        "Rappeler le numéro de facture",
        "Envoyer l'avis de paiement",
    ),
    notes=("Merci de votre confiance.", "Pas d'escompte pour paiement anticipé."),
)  # fmt: skip

NILAVARA = Vendor(
    key="nilavara",
    name="Nilavara Textiles Pvt Ltd",
    address=("46 Spinning Mill Road", "Tiruppur 641604"),
    tax_id="33AAAAA0000A1Z5",
    locale="en_IN",
    currency="INR",
    money_pattern="INR {}",
    date_pattern="dd-MMM-y",
    number_pattern="{:06}",
    order_pattern="IND/{}",
    tax_rate=Decimal(5),
    wording=replace(
        _ENGLISH, title="TAX INVOICE", number="Bill no.", issued="Dated", due="Pay by",
        order="Indent no.", customer="Buyer", tax_id="GSTIN", subtotal="Taxable value",
        columns=("ITEM", "GOODS", "METRES", "RATE", "VALUE"), tax="IGST", total="Grand total",
        steps="Payment procedure",
    ),
    customers=(
        Customer("Monsoon Thread Apparel LLP", "18 Market Cross Road", "Bengaluru 560022"),
        Customer("Amberloom Exports Ltd", "7 Dyers Colony", "Jaipur 302022"),
        Customer("Coralbay Uniforms Pvt Ltd", "112 Harbour Link Road", "Kochi 682003"),
    ),
    goods=(
        ("CT-0040", "Cotton poplin, white", "112.00"),
        ("CT-0060", "Cotton voile, ivory", "96.50"),
        ("DN-0110", "Denim 11 oz, indigo", "248.00"),
        ("LN-0025", "Linen blend, natural", "315.00"),
        ("JR-0180", "Single jersey, black", "134.75"),
        ("TW-0210", "Twill, khaki", "171.25"),
        ("CV-0300", "Canvas, unbleached", "205.00"),
    ),
    quantities=(80, 120, 150, 200, 350, 500),
    steps=(
        "Inspect the rolls before cutting",
        "Report shortages within 7 days",
        "Transfer the amount by NEFT",
        "Quote the bill number in the remarks",
        "Email the transfer reference",
    ),
    notes=("This is a computer generated invoice.", "Cut fabric is not taken back."),
)  # fmt: skip

VENDORS = (HARBORLINE, THISTLEWICK, FALKENRIED, BRUMELLE, NILAVARA)
