<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <id>urn:verifier:changes</id>
  <title>Changes to the Claude Code docs</title>
  <author><name>verifier</name></author>
  <link rel="self" href="feed.xml"/>
  <link rel="alternate" type="text/html" href="changes.html"/>
  <updated>{{ board.facts.docs.date }}T00:00:00Z</updated>
  {% for day, rows in days %}
  <entry>
    <id>urn:verifier:changes:{{ day }}</id>
    <title>{{ day }}: {{ rows|length|counted("fact") }} changed</title>
    <link rel="alternate" type="text/html" href="changes.html?q={{ day }}"/>
    <updated>{{ day }}T00:00:00Z</updated>
    <content type="xhtml">
      <div xmlns="http://www.w3.org/1999/xhtml">
        <ul>
          {% for row in rows[:100] %}
          <li><code>{{ row.change.key }}</code>
            {% if row.removed %} − <del>{{ row.removed|shortened(300) }}</del>{% endif %}
            {% if row.added %} + <ins>{{ row.added|shortened(300) }}</ins>{% endif %}
            {% if row.claims %} (touches {{ row.claims[:5]|join(", ", "place") }}{{ " and more" if row.claims|length > 5 }}){% endif %}
          </li>
          {% endfor %}
          {% if rows|length > 100 %}<li>and {{ rows|length - 100 }} more</li>{% endif %}
        </ul>
      </div>
    </content>
  </entry>
  {% endfor %}
</feed>
